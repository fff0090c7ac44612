-- One row is a document, with the variant of its candidates that holds now.
SELECT
    standing.fetch_id, url, duplicate_of IS NULL AS is_original,
    hash_of(coalesce(array_to_string(blocks, ' '), '')) AS variant
FROM repeats RIGHT JOIN standing ON standing.fetch_id = repeats.fetch_id
WHERE problem IS NULL
