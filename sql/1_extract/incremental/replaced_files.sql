-- One row is a replaced file that had some of the responses of the file $file, and how many. New ones have no `replaced_file`.
WITH homes AS (
    SELECT responses.fetch_id, min(earlier.file) AS replaced_file
    FROM responses LEFT JOIN earlier ON earlier.fetch_id = responses.fetch_id
    GROUP BY responses.fetch_id
)

SELECT $file AS file, replaced_file, count(*) AS pages FROM homes GROUP BY replaced_file
