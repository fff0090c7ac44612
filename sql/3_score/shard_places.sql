-- One row is a row of `word_index` by its word's id, in the order that lets a reader hold 4,096 pages at a time.
-- @plan as_written
SELECT shard, id, places FROM vocabulary JOIN word_index ON word_index.word = vocabulary.word ORDER BY shard, id
