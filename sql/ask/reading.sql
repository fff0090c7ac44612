-- The one row, if any, is the reading that stands for the URL whose key is $key.
SELECT
    standing.url, standing.problem, duplicate_of, title, language, coalesce(published, feed_date) AS published, genre, links, blocks,
    without_blocks(edited_blocks(blocks, spares, edits), repeated) AS kept_blocks
FROM standing
JOIN readings ON readings.fetch_id = standing.fetch_id
LEFT JOIN revisions ON revisions.fetch_id = standing.fetch_id
LEFT JOIN feed_dates ON feed_dates.fetch_id = standing.fetch_id
WHERE standing.key = $key AND readings.key = $key
