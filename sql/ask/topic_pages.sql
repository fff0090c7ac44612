-- One row is one of the $limit documents that are surest to have $topic as their best, without duplicates.
SELECT documents.url, title, votes[1]['score'] AS score
FROM verdicts JOIN documents ON documents.url = verdicts.url
WHERE votes[1]['topic'] = $topic AND duplicate_of IS NULL
ORDER BY score DESC, documents.url
LIMIT $limit
