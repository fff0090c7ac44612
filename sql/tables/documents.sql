-- One row is a readable page that may be indexed, as its template has it, and without the blocks that its site repeats.
WITH kept AS (
    SELECT standing.fetch_id, duplicate_of, repeated, edits, feed_date
    FROM feed_dates
    RIGHT JOIN (revisions RIGHT JOIN standing ON standing.fetch_id = revisions.fetch_id) ON standing.fetch_id = feed_dates.fetch_id
    WHERE problem IS NULL
)

SELECT
    url, host, readings.fetch_time, coalesce(published, feed_date) AS published, title, language,
    without_paragraphs(edited_text(text, blocks, spares, edits), repeated) AS text,
    without_blocks(edited_blocks(blocks, spares, edits), repeated) AS blocks,
    duplicate_of
FROM kept JOIN readings ON readings.fetch_id = kept.fetch_id
