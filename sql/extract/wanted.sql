-- One row is a reading that needs candidates. `variant` names the repeated blocks that they leave out.
SELECT
    readings.crawl, readings.fetch_time, language, given_keywords,
    coalesce(array_to_string(repeats.blocks, ' '), '') AS variant,
    without_blocks(readings.blocks, repeats.blocks) AS blocks
FROM repeats RIGHT JOIN readings ON readings.crawl = repeats.crawl AND readings.fetch_time = repeats.fetch_time
WHERE problem IS NULL
