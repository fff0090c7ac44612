-- One row is a document to be judged, with all of its parts.
SELECT unjudged.url, digest, without_blocks(edited_blocks(blocks, spares, edits), repeated) AS blocks, cues, unjudged.pictures
FROM unjudged JOIN readings ON readings.fetch_id = unjudged.fetch_id
