-- One row is an edge between two of the exported words, with a score of $min_score or more.
SELECT edges.*
FROM nodes t JOIN (nodes s JOIN edges ON source = s.word) ON target = t.word
WHERE score >= $min_score
