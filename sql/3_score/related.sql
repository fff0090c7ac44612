-- One row is one of a word's $neighbours best neighbours.
-- The edges are too many to check against `non_neighbours`, so $spare more of the best are taken, and those are checked.
-- @materialize table
-- @access lookup
WITH both_ways AS (
    SELECT source AS word, target AS other, score FROM edges
    UNION ALL
    SELECT target, source, score FROM edges
),

items AS (
    SELECT word, unnest(best(other, score, $neighbours + $spare)) AS item FROM both_ways GROUP BY word
),

ranked AS (
    SELECT
        items.word, CAST(row_number() OVER (PARTITION BY items.word ORDER BY item['rank']) AS BIGINT) AS rank,
        item['name'] AS related, item['score'] AS score
    FROM non_neighbours RIGHT ANTI JOIN items ON items.word = non_neighbours.word AND item['name'] = other
)

SELECT * FROM ranked WHERE rank <= $neighbours ORDER BY word, rank
