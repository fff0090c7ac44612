-- The one row is a lexicon in which the asked words have their ids.
-- Every other spelling is 0, since a form that belongs to another word must not be found by its key.
SELECT string_agg(coalesce(id, 0) || ' ' || spelling, chr(10)) AS text
FROM asked_words RIGHT JOIN spellings ON spellings.word = asked_words.word
