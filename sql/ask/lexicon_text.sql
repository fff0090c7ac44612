-- The one row is a lexicon in which $source is 1 and $target is 2.
-- Every other spelling is 0, since a form that belongs to another word must not be found by its key.
SELECT string_agg(CASE word WHEN $source THEN '1 ' WHEN $target THEN '2 ' ELSE '0 ' END || spelling, chr(10)) AS text
FROM spellings
