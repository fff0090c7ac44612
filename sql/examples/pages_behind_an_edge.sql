-- The pages that give an edge its page_count.
SELECT documents.url, title
FROM documents JOIN keywords ON keywords.url = documents.url
WHERE keyword IN ('dough', 'flour') AND duplicate_of IS NULL
GROUP BY documents.url, title
HAVING count(*) = 2
ORDER BY documents.url
