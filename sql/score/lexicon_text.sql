-- The one row is the lexicon as `sentences` and `passages` take it: an id and a spelling on each line.
SELECT coalesce(string_agg(id || ' ' || spelling, chr(10)), '') AS text FROM lexicon
