-- The one row is the size of an extraction.
SELECT *
FROM (SELECT count(*) AS documents, count(duplicate_of) AS duplicates FROM documents)
CROSS JOIN (SELECT count(*) AS keywords FROM keywords)
CROSS JOIN (SELECT count(*) AS links FROM links)
CROSS JOIN (
    SELECT coalesce(sum(cardinality(blocks)), 0) AS repeated_blocks
    FROM standing JOIN repeats ON repeats.crawl = standing.crawl AND repeats.fetch_time = standing.fetch_time
)
