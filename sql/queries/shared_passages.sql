-- One row is an asked pair and a page on which passages use both of its words.
WITH places AS (
    SELECT source, target, unnest(shared_places(s.places, t.places)) AS place
    FROM asked
    JOIN their_index s ON s.word = source
    JOIN their_index t ON t.word = target AND t.shard = s.shard
),

pages AS (
    SELECT source, target, place >> 12 AS page, count(*) AS passages FROM places GROUP BY source, target, place >> 12
)

SELECT source, target, url_hash, passages FROM pages JOIN page_index ON page_index.page = pages.page
