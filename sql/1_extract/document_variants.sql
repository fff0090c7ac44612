-- One row is a document, with the variant of its candidates that holds now.
-- @plan as_written
SELECT page_status.fetch_id, url, duplicate_of IS NULL AS is_original, coalesce(variant, 0) AS variant
FROM page_edits RIGHT JOIN page_status ON page_status.fetch_id = page_edits.fetch_id
WHERE problem IS NULL
