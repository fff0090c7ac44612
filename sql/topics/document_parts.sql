-- One row is a document to be judged, with all of its parts.
-- @materialize view
SELECT new_documents.url, digest, without_blocks(edited_blocks(blocks, spares, edits), repeated) AS blocks, cues, new_documents.pictures
FROM new_documents JOIN parsed_pages ON parsed_pages.fetch_id = new_documents.fetch_id
