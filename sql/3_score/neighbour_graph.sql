-- One row is one of a word's ten best neighbours, as ids. Communities are found over these.
SELECT a.id AS word, b.id AS related, score
FROM related
JOIN vocabulary a ON a.word = related.word
JOIN vocabulary b ON b.word = related.related
WHERE rank <= 10 AND score > 0
