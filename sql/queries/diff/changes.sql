-- One row is a relation whose share of the documents changed with a significance of $threshold or more.
WITH spelt AS (
    SELECT DISTINCT id, word FROM names
),

changed AS (
    SELECT tests.*, strength
    FROM tests JOIN relations ON relations.pair = tests.pair
    WHERE abs(shift) >= $threshold AND shift * direction > 0
)

SELECT
    CASE WHEN old_pages = 0 THEN 'appeared' WHEN new_pages = 0 THEN 'vanished' WHEN shift > 0 THEN 'grew' ELSE 'faded' END
        AS change,
    s.word AS source, t.word AS target, old_pages, new_pages, round(abs(shift), 1) AS significance, is_routine, strength
FROM spelt t JOIN (spelt s JOIN changed ON s.id = pair >> 32) ON t.id = (pair & 4294967295)
