-- One row is a readable page that may be indexed, as its template has it, and without the blocks that its site repeats.
WITH kept AS (
    SELECT standing.fetch_id, duplicate_of, repeated, edits
    FROM revisions RIGHT JOIN standing ON standing.fetch_id = revisions.fetch_id
    WHERE problem IS NULL
)

SELECT
    url, host, readings.fetch_time, published, title, language,
    without_paragraphs(edited_text(text, blocks, spares, edits), repeated) AS text,
    without_blocks(edited_blocks(blocks, spares, edits), repeated) AS blocks,
    duplicate_of
FROM kept JOIN readings ON readings.fetch_id = kept.fetch_id
