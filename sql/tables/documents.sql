-- One row is a readable page that may be indexed, without the blocks that its site repeats.
WITH kept AS (
    SELECT standing.fetch_id, duplicate_of, repeats.blocks AS repeated
    FROM repeats RIGHT JOIN standing ON standing.fetch_id = repeats.fetch_id
    WHERE problem IS NULL
)

SELECT
    url, host, readings.fetch_time, published, title, language,
    without_paragraphs(text, repeated) AS text,
    without_blocks(blocks, repeated) AS blocks,
    duplicate_of
FROM kept JOIN readings ON readings.fetch_id = kept.fetch_id
