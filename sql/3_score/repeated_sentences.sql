-- One row is a page with its sentences that were said before, on it or on an earlier page. They are no evidence.
-- @plan as_written
WITH items AS (
    SELECT page, unnest(sentences) AS item FROM sentences
),

places AS (
    SELECT page, item['sentence'] AS sentence, item['digest'] AS digest, (page << 28) + item['sentence'] AS place
    FROM items
),

repeated AS (
    SELECT digest, min(place) AS first_place FROM places GROUP BY digest HAVING count(*) > 1
)

SELECT page, array_agg(sentence) AS stale
FROM repeated JOIN places ON places.digest = repeated.digest
WHERE place > first_place AND $with_repeat_damping
GROUP BY page
