-- One row is a word that was asked for, with its uses in one part of the corpus.
SELECT word, name, uses, documents, round(1e6 * uses / greatest(words, 1), 4) AS per_million
FROM parts JOIN counts ON counts.part = parts.part
ORDER BY asked, parts.part
