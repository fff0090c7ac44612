-- One row is a word with all that its edges' scores need.
SELECT vocabulary.id, vocabulary.word, on_pages, on_links, in_passages, pack_vector(vector) AS vector
FROM vocabulary
JOIN marginals ON marginals.id = vocabulary.id
LEFT JOIN vectors ON vectors.word = vocabulary.word
