-- One row is an edge with its counts alone. Its weight is their sum, and stands in for its score.
-- Pairs whose weight is below $min_count are left out.
-- @materialize table
-- @access edges
-- @plan streaming
-- @rust src/stages/graph/product.rs
WITH items AS (
    SELECT source, unnest(bag_counts(bag, $min_count)) AS item FROM pair_sums
),

pairs AS (
    SELECT source, item['word'] AS target, item['pages'] AS page_count, item['links'] AS link_count FROM items
)

SELECT
    s.word AS source, t.word AS target, page_count, link_count,
    page_count + link_count AS weight,
    CAST(NULL AS BIGINT) AS passage_count,
    CAST(page_count + link_count AS DOUBLE) AS score
FROM vocabulary t JOIN (vocabulary s JOIN pairs ON pairs.source = s.id) ON pairs.target = t.id
