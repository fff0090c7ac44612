-- One row is an edge with the classic counts alone, which is ranked by its weight.
WITH items AS (
    SELECT source, unnest(bag_counts(bag, $min_count)) AS item FROM sums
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
