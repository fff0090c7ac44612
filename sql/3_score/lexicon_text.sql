-- The one row is the lexicon as `sentences` and `passages` take it: an id and a spelling on each line.
-- It has the type that they take, or each batch would cast it.
-- @sets lexicon
SELECT arrow_cast(coalesce(string_agg(id || ' ' || spelling, chr(10)), ''), 'Utf8') AS lexicon FROM lexicon
