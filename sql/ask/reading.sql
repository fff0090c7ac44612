-- The one row, if any, is the reading that stands for the URL whose key is $key.
SELECT standing.url, standing.problem, duplicate_of, title, language, published, blocks, keywords, links
FROM standing
JOIN readings ON readings.crawl = standing.crawl AND readings.fetch_time = standing.fetch_time
WHERE standing.key = $key AND readings.key = $key
