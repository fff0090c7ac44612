-- One row is a neighbour of one sense of a word. A word that is no homonym has one sense, with its rows of `related`.
-- @materialize table
-- @access lookup
-- @plan as_written
WITH split AS (
    SELECT word FROM (SELECT DISTINCT id FROM homonyms) ids JOIN vocabulary ON vocabulary.id = ids.id
)

SELECT a.word, sense, rank, b.word AS related, score
FROM vocabulary b JOIN (vocabulary a JOIN homonyms ON homonyms.id = a.id) ON other = b.id
UNION ALL
SELECT related.word, 1, rank, related, score FROM split RIGHT ANTI JOIN related ON related.word = split.word
ORDER BY word, sense, rank
