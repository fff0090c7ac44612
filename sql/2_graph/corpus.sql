-- One row is a document that counts, with a dense id. `selected` is `documents` after --where.
SELECT CAST(row_number() OVER (ORDER BY url) AS BIGINT) AS page, url, host, language
FROM selected
WHERE duplicate_of IS NULL
