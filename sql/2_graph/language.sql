-- The one row is the corpus's commonest language, by whose rules a word that somebody asks for is folded.
-- @sets language
SELECT language FROM corpus GROUP BY language ORDER BY count(*) DESC, language LIMIT 1
