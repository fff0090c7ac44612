-- One row is a document that counts, with a dense id. `chosen` is `documents` after --where.
SELECT CAST(row_number() OVER (ORDER BY url) AS INT) AS page, url
FROM chosen
WHERE duplicate_of IS NULL
