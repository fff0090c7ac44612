-- One row is one of the $limit best neighbours of a sense of an asked word, in the order asked.
SELECT typed AS word, sense, rank, related, score
FROM asked JOIN their_senses ON their_senses.word = asked.word
WHERE rank <= $limit
ORDER BY place, sense, rank
