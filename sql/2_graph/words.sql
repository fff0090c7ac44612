-- One row is a word of the graph.
-- @materialize table
-- @access lookup
WITH keys AS (
    SELECT word, min(key) AS key FROM word_forms GROUP BY word
)

SELECT vocabulary.word, key, pages, community
FROM vocabulary
JOIN keys ON keys.word = vocabulary.word
LEFT JOIN membership ON membership.id = vocabulary.id
ORDER BY vocabulary.word
