-- One row is a form of a word or phrase on a document. With a `place` it may be a keyword, and with a `salience` a keyphrase.
-- Its `weight` is its share of its word's uses over YAKE's score, so the weights of any forms add up to their word's.
-- @materialize internal
-- @stored_as candidates
-- @rust src/stages/extract/candidates.rs
WITH scored AS (
    SELECT
        pages_to_score.fetch_id, variant, language,
        page_candidates(
            CASE WHEN given_keywords IS NULL THEN without_blocks(edited_blocks(blocks, spares, edits), repeated) END,
            marks, given_keywords, language, $keywords, $rules
        ) AS found
    FROM pages_to_score JOIN parsed_pages ON parsed_pages.fetch_id = pages_to_score.fetch_id
),

items AS (
    SELECT fetch_id, variant, language, unnest(found) AS item FROM scored
)

SELECT
    fetch_id, variant, language AS page_language, item['language'] AS language,
    item['form'] AS form, item['key'] AS key, item['chosen'] AS chosen,
    item['place'] AS place, CAST(round(1e9 * item['share'] / item['score']) AS BIGINT) AS weight, item['quota'] AS quota,
    item['uses'] AS uses, item['capitals'] AS capitals, item['lowers'] AS lowers, item['whole'] AS whole,
    item['in_prose'] AS in_prose, item['sections'] AS sections, item['repeating_sections'] AS repeating_sections,
    item['is_marked'] AS is_marked, item['salience'] AS salience,
    item['first_key'] AS first_key, item['last_key'] AS last_key,
    item['lacks_stop_list'] AS lacks_stop_list
FROM items
