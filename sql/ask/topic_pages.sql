-- One row is one of the $limit documents that are surest to have $topic as their best. Duplicates come last.
SELECT documents.url, title, votes[1]['score'] AS score
FROM verdicts JOIN documents ON documents.url = verdicts.url
WHERE votes[1]['topic'] = $topic AND votes[1]['score'] > votes[2]['score']
ORDER BY duplicate_of IS NOT NULL, score DESC, documents.url
LIMIT $limit
