-- One row is a readable page that may be indexed, without the blocks that its site repeats.
WITH kept AS (
    SELECT standing.crawl, standing.fetch_time, duplicate_of, repeats.blocks AS repeated
    FROM repeats RIGHT JOIN standing ON standing.crawl = repeats.crawl AND standing.fetch_time = repeats.fetch_time
    WHERE problem IS NULL
)

SELECT
    url, host, readings.fetch_time, published, title, language,
    without_paragraphs(text, repeated) AS text,
    without_blocks(blocks, repeated) AS blocks,
    duplicate_of
FROM kept JOIN readings ON readings.crawl = kept.crawl AND readings.fetch_time = kept.fetch_time
