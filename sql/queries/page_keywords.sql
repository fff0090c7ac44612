-- One row is a keyword of the document at $url, the best first.
SELECT keyword, rank FROM keywords WHERE url = $url ORDER BY rank
