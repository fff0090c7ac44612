-- One row is a document, with the variant of its candidates that holds now.
SELECT standing.fetch_id, url, duplicate_of IS NULL AS is_original, coalesce(variant, 0) AS variant
FROM revisions RIGHT JOIN standing ON standing.fetch_id = revisions.fetch_id
WHERE problem IS NULL
