-- One row is a word with its vector. Few passages say little about a word's company, so its vector is shorter.
-- @materialize table
-- @access index
SELECT word, scale_vector(direction, sqrt(evidence / (evidence + 15))) AS vector
FROM vocabulary JOIN directions ON directions.id = vocabulary.id
ORDER BY word
