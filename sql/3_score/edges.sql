-- One row is an edge with its counts and its score:
--
--     weight = page_count + link_count
--     score  = similarity + ½ · ln(1 + surprise / 3)
--
-- Similarity is the dot product of the two words' vectors, or 0 if that is negative.
-- Surprise says how far the pair's evidence c is above the e that chance would give it: c · ln(c / e) − (c − e).
-- It is taken for passages, and a tenth as much for pages and for links. A phrase has none with a part of itself.
-- A pair is left out if its three counts add up to less than $min_count, or its pages and passages to less than $min_together.
-- @materialize table
-- @access edges
-- @plan streaming
-- @rust src/stages/graph/product.rs
WITH items AS (
    SELECT source, unnest(bag_items(bag, $min_count, $min_together)) AS item FROM pair_sums
),

marked AS (
    SELECT source, item, other IS NOT NULL AS do_overlap
    FROM phrase_overlaps RIGHT JOIN items ON source = phrase_overlaps.word AND item['word'] = other
),

pairs AS (
    SELECT
        s.word AS source, t.word AS target, do_overlap,
        item['pages'] AS page_count, item['links'] AS link_count, item['passages'] AS passage_count,
        similarity(s.vector, t.vector) AS similarity,
        log_likelihood(item['passage_evidence'], s.in_passages * t.in_passages) AS from_passages,
        log_likelihood(item['page_evidence'], s.on_pages * t.on_pages) AS from_pages,
        log_likelihood(item['link_evidence'], s.on_links * t.on_links) AS from_links
    FROM nodes t JOIN (nodes s JOIN marked ON source = s.id) ON item['word'] = t.id
),

weighed AS (
    SELECT
        *,
        CASE WHEN $with_passages THEN from_passages ELSE 0.0 END
            + CASE WHEN $with_pages THEN 0.1 * from_pages ELSE 0.0 END
            + CASE WHEN $with_links THEN 0.1 * from_links ELSE 0.0 END AS surprise
    FROM pairs
)

SELECT
    source, target, page_count, link_count,
    page_count + link_count AS weight,
    passage_count,
    round(similarity + CASE WHEN do_overlap THEN 0.0 ELSE 0.5 * ln(1 + surprise / 3) END, 4) AS score
FROM weighed
