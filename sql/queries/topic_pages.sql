-- One row is one of the $limit documents that are surest to have $topic as their best. Duplicates come last.
SELECT documents.url, title, votes[1]['score'] AS score
FROM predictions JOIN documents ON documents.url = predictions.url
WHERE votes[1]['topic'] = $topic AND {{ has_best_topic(votes) }}
ORDER BY duplicate_of IS NOT NULL, score DESC, documents.url
LIMIT $limit
