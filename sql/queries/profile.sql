-- The one row is the document at $url, with the start of its text, its three best topics and its best keywords.
SELECT documents.url, title, language, left(text, 600) AS opening, array_slice(votes, 1, 3) AS topics, words AS keywords
FROM documents
LEFT JOIN (SELECT url, votes FROM predictions WHERE url = $url) judged ON judged.url = documents.url
LEFT JOIN (SELECT url, array_agg(keyword ORDER BY rank) AS words FROM keywords WHERE url = $url AND rank <= 15 GROUP BY url) best
    ON best.url = documents.url
WHERE documents.url = $url
