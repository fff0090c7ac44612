-- One row is a word's id with its community. A graph of counts alone has none.
SELECT id, CAST(NULL AS BIGINT) AS community FROM vocabulary
