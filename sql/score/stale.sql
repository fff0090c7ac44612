-- One row is a page with its sentences that were said before, on it or on an earlier page. They are no evidence.
WITH items AS (
    SELECT page, unnest(sentences) AS item FROM sentences
),

ranked AS (
    SELECT
        page, item['sentence'] AS sentence,
        row_number() OVER (PARTITION BY item['digest'] ORDER BY page, item['sentence']) AS place
    FROM items
)

SELECT page, array_agg(sentence) AS stale FROM ranked WHERE place > 1 AND $with_repeat_damping GROUP BY page
