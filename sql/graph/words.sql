-- One row is a word of the graph.
WITH keys AS (
    SELECT word, min(key) AS key FROM forms_of_words GROUP BY word
)

SELECT vocabulary.word, key, pages, community
FROM vocabulary
JOIN keys ON keys.word = vocabulary.word
LEFT JOIN membership ON membership.id = vocabulary.id
ORDER BY vocabulary.word
