-- One row is a document with its votes, the best first. A killed run may have left a row twice.
WITH holding AS (
    SELECT all_verdicts.*, row_number() OVER (PARTITION BY all_verdicts.digest ORDER BY url) AS place
    FROM (SELECT digest FROM subjects) own RIGHT SEMI JOIN all_verdicts ON all_verdicts.digest = own.digest
)

SELECT url, digest, votes FROM holding WHERE place = 1
