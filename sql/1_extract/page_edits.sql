-- One row is a parsed page that the rest of its site changes: by its template's `edits`, and by leaving out the `repeated` blocks.
-- `variant` is the same while both are.
-- @materialize internal
-- @stored_as revisions
WITH edited AS (
    SELECT file, fetch_id, edits FROM template_matches WHERE edits IS NOT NULL
)

SELECT
    coalesce(repeated_blocks.file, edited.file) AS file,
    coalesce(repeated_blocks.fetch_id, edited.fetch_id) AS fetch_id,
    blocks AS repeated,
    edits,
    hash_of(concat(array_to_string(blocks, ' '), '/', array_to_string(edits, ' '))) AS variant
FROM repeated_blocks FULL JOIN edited ON edited.fetch_id = repeated_blocks.fetch_id
