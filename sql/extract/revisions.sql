-- One row is a reading that the rest of its site changes: by its template's `edits`, and by leaving out the `repeated` blocks.
-- `variant` is the same while both are.
WITH edited AS (
    SELECT file, fetch_id, edits FROM fits WHERE edits IS NOT NULL
)

SELECT
    coalesce(repeats.file, edited.file) AS file,
    coalesce(repeats.fetch_id, edited.fetch_id) AS fetch_id,
    blocks AS repeated,
    edits,
    hash_of(concat(array_to_string(blocks, ' '), '/', array_to_string(edits, ' '))) AS variant
FROM repeats FULL JOIN edited ON edited.fetch_id = repeats.fetch_id
