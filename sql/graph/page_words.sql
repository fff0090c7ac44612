-- One row is a word of a page, as ids. Sorted by word, so that edges.sql sums each word's bags in one go.
SELECT page, id AS word
FROM vocabulary JOIN page_keywords ON keyword = vocabulary.word
ORDER BY word
