-- The one row, if any, is the parsed page of the URL whose key is $key.
SELECT
    page_status.url, page_status.problem, duplicate_of, title, language, coalesce(published, feed_date) AS published, genre, links, blocks,
    without_blocks(edited_blocks(blocks, spares, edits), repeated) AS kept_blocks
FROM page_status
JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
LEFT JOIN page_edits ON page_edits.fetch_id = page_status.fetch_id
LEFT JOIN feed_dates ON feed_dates.fetch_id = page_status.fetch_id
WHERE page_status.key = $key AND parsed_pages.key = $key
