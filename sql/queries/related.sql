-- One row is one of an asked word's $limit best neighbours, in the order asked.
SELECT typed AS word, rank, related, score
FROM asked JOIN nearest ON nearest.word = asked.word
WHERE rank <= $limit
ORDER BY place, rank
