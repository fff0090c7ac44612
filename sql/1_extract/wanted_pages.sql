-- One row is a parsed page that is a document, with its file and its edits. Superseded versions of a page need no keywords.
-- @plan as_written
WITH counting AS (
    SELECT file, parsed_pages.fetch_id, variant
    FROM document_variants JOIN parsed_pages ON parsed_pages.fetch_id = document_variants.fetch_id
)

SELECT counting.file, counting.fetch_id, counting.variant, repeated, edits
FROM page_edits RIGHT JOIN counting ON counting.fetch_id = page_edits.fetch_id AND counting.file = page_edits.file
