-- One row is a document that counts, with a dense id. `chosen` is `documents` after --where.
SELECT row_number() OVER (ORDER BY url) AS page, url, host, language
FROM chosen
WHERE duplicate_of IS NULL
