-- One row is a replaced file that had some of the answers of the file $file, and how many. New ones have no forebear.
WITH homes AS (
    SELECT answers.fetch_id, min(earlier.file) AS forebear
    FROM answers LEFT JOIN earlier ON earlier.fetch_id = answers.fetch_id
    GROUP BY answers.fetch_id
)

SELECT $file AS file, forebear, count(*) AS pages FROM homes GROUP BY forebear
