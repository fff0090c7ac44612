-- The one row counts the documents that have a keyword in one of `their_forms`: all, and those that the snapshot counted.
WITH found AS (
    SELECT DISTINCT url FROM their_forms JOIN keywords ON keyword = word
)

SELECT count(*) AS documents, count(counted.url) AS counted
FROM found LEFT JOIN (SELECT url FROM selected WHERE duplicate_of IS NULL) counted ON counted.url = found.url
