-- One row is an edge that is among the best of either of its words.
WITH items AS (
    SELECT word, unnest(neighbours) AS item FROM nearest
),

pairs AS (
    SELECT DISTINCT least(word, item['name']) AS first, greatest(word, item['name']) AS second FROM items
)

SELECT edges.* FROM pairs JOIN edges ON source = first AND target = second
