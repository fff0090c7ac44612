-- One row is a form of a word or phrase that may be a keyword of a parsed page.
-- @materialize internal
-- @stored_as candidates
-- @rust src/stages/extract/candidates.rs
WITH scored AS (
    SELECT
        pages_to_score.fetch_id, variant, language,
        yake(
            CASE WHEN given_keywords IS NULL THEN prose(without_blocks(edited_blocks(blocks, spares, edits), repeated)) END,
            language, $keywords, $rules
        ) AS found,
        as_keywords(given_keywords, language, $rules) AS given
    FROM pages_to_score JOIN parsed_pages ON parsed_pages.fetch_id = pages_to_score.fetch_id
),

items AS (
    SELECT fetch_id, variant, language, unnest(coalesce(given, found)) AS item FROM scored
)

SELECT
    fetch_id, variant, language,
    item['form'] AS form, item['key'] AS key, item['chosen'] AS chosen,
    item['place'] AS place, item['score'] AS score,
    item['uses'] AS uses, item['capitals'] AS capitals,
    item['first_key'] AS first_key, item['last_key'] AS last_key,
    item['lacks_stop_list'] AS lacks_stop_list
FROM items
