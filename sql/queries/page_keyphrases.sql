-- One row is a keyphrase of the document at $url, the best first.
SELECT phrase, rank FROM keyphrases WHERE url = $url ORDER BY rank
