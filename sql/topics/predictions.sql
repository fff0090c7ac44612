-- One row is a document with its votes, the best first. A killed run may have left a row twice.
-- @materialize internal
-- @stored_as verdicts
WITH holding AS (
    SELECT all_predictions.*, row_number() OVER (PARTITION BY all_predictions.digest ORDER BY url) AS place
    FROM (SELECT digest FROM document_states) own RIGHT SEMI JOIN all_predictions ON all_predictions.digest = own.digest
)

SELECT url, digest, votes FROM holding WHERE place = 1
