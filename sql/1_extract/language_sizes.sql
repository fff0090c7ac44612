-- One row is a language, with the documents that are in it.
-- @materialize result
-- @plan as_written
SELECT language, count(*) AS documents
FROM document_variants JOIN parsed_pages ON parsed_pages.fetch_id = document_variants.fetch_id
WHERE language IS NOT NULL
GROUP BY language
