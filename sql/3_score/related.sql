-- One row is one of a word's $neighbours best neighbours.
-- @materialize table
-- @access lookup
WITH both_ways AS (
    SELECT source AS word, target AS other, score FROM edges
    UNION ALL
    SELECT target, source, score FROM edges
),

items AS (
    SELECT word, unnest(best(other, score, $neighbours)) AS item FROM both_ways GROUP BY word
)

SELECT word, item['rank'] AS rank, item['name'] AS related, item['score'] AS score FROM items ORDER BY word, rank
