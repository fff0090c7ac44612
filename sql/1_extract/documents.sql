-- One row is a readable page that may be indexed, as its template has it, and without the blocks that its site repeats.
-- @materialize view
WITH kept AS (
    SELECT page_status.fetch_id, duplicate_of, repeated, edits, feed_date
    FROM feed_dates
    RIGHT JOIN (page_edits RIGHT JOIN page_status ON page_status.fetch_id = page_edits.fetch_id) ON page_status.fetch_id = feed_dates.fetch_id
    WHERE problem IS NULL
)

SELECT
    url, host, parsed_pages.fetch_time, coalesce(published, feed_date) AS published, title, language,
    without_paragraphs(edited_text(text, blocks, spares, edits), repeated) AS text,
    without_blocks(edited_blocks(blocks, spares, edits), repeated) AS blocks,
    duplicate_of, fields
FROM kept JOIN parsed_pages ON parsed_pages.fetch_id = kept.fetch_id
