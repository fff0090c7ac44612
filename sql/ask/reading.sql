-- The one row, if any, is the reading that stands for the URL whose key is $key.
SELECT
    standing.url, standing.problem, duplicate_of, title, language, published, links, readings.blocks,
    without_blocks(readings.blocks, repeats.blocks) AS kept_blocks
FROM standing
JOIN readings ON readings.fetch_id = standing.fetch_id
LEFT JOIN repeats ON repeats.fetch_id = standing.fetch_id
WHERE standing.key = $key AND readings.key = $key
