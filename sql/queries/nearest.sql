-- One row is one of an asked word's $limit best neighbours, from the edges themselves.
WITH touching AS (
    SELECT source AS word, target AS other, score FROM edges WHERE source IN (SELECT word FROM asked)
    UNION ALL
    SELECT target, source, score FROM edges WHERE target IN (SELECT word FROM asked)
),

items AS (
    SELECT touching.word, unnest(best(touching.other, score, $limit)) AS item
    FROM non_neighbours RIGHT ANTI JOIN touching ON touching.word = non_neighbours.word AND touching.other = non_neighbours.other
    GROUP BY touching.word
)

SELECT word, item['rank'] AS rank, item['name'] AS related, item['score'] AS score FROM items
