-- The one row counts the documents that have the $phrase in any form. Only those that match $pattern are read.
SELECT count(*) AS documents
FROM documents
WHERE CASE WHEN regexp_like(text, $pattern) THEN has_phrases(text, language, $phrase) ELSE false END
