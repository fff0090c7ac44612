-- One row is a readable page that may be indexed.
SELECT readings.url, host, readings.fetch_time, published, title, language, text, blocks, duplicate_of
FROM standing
JOIN readings ON readings.crawl = standing.crawl AND readings.fetch_time = standing.fetch_time
WHERE standing.problem IS NULL
