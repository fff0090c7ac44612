-- One row is a word of the graph with some of its passages, sorted so that a lookup reads little.
-- @materialize internal
-- @access index
-- @plan as_written
SELECT word, shard, places FROM vocabulary JOIN mentions ON mentions.id = vocabulary.id ORDER BY word, shard
