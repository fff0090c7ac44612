-- The one row is the size of an extraction.
SELECT *
FROM (SELECT count(*) AS documents, count(duplicate_of) AS duplicates FROM documents)
CROSS JOIN (SELECT count(*) AS keywords FROM keywords)
CROSS JOIN (SELECT count(*) AS links FROM links)
