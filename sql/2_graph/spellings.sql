-- One row is a spelling that leads to a word of the graph.
-- @materialize table
-- @access lookup
SELECT spelling, word FROM vocabulary JOIN lexicon ON lexicon.id = vocabulary.id ORDER BY spelling
