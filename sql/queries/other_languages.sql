-- The one row counts the documents that are in another language than English, and names the commonest.
WITH used AS (
    SELECT language, count(*) AS documents
    FROM page_status JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
    WHERE page_status.problem IS NULL AND language <> 'en'
    GROUP BY language
)

SELECT coalesce(sum(documents), 0) AS documents, first_value(language ORDER BY documents DESC, language) AS language FROM used
