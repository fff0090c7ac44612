-- The one row is the lexicon as `sentences` and `passages` take it: an id and a spelling on each line.
-- @sets lexicon
SELECT coalesce(string_agg(id || ' ' || spelling, chr(10)), '') AS lexicon FROM lexicon
