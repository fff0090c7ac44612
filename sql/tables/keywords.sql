-- One row is a keyword of a document.
WITH items AS (
    SELECT readings.url, unnest(readings.keywords) AS item
    FROM standing
    JOIN readings ON readings.crawl = standing.crawl AND readings.fetch_time = standing.fetch_time
    WHERE standing.problem IS NULL
)

SELECT url, item['keyword'] AS keyword, item['rank'] AS rank, item['score'] AS score FROM items
