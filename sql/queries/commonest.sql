-- One row is a word of the graph, the commonest first.
SELECT word FROM words ORDER BY pages DESC, word
