-- One row is one of an asked word's $limit best neighbours, from the edges themselves.
WITH touching AS (
    SELECT source AS word, target AS other, score FROM edges WHERE source IN (SELECT word FROM asked)
    UNION ALL
    SELECT target, source, score FROM edges WHERE target IN (SELECT word FROM asked)
),

items AS (
    SELECT word, unnest(best(other, score, $limit)) AS item FROM touching GROUP BY word
)

SELECT word, item['rank'] AS rank, item['name'] AS related, item['score'] AS score FROM items
