-- One row is a word of the graph.
SELECT word, word AS key, pages FROM vocabulary ORDER BY word
