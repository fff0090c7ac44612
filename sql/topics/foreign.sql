-- The one row counts the documents that are in another language than English, and names the commonest.
WITH used AS (
    SELECT language, count(*) AS documents
    FROM standing JOIN readings ON readings.fetch_id = standing.fetch_id
    WHERE standing.problem IS NULL AND language <> 'en'
    GROUP BY language
)

SELECT coalesce(sum(documents), 0) AS documents, first_value(language ORDER BY documents DESC, language) AS language FROM used
