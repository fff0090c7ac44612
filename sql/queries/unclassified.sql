-- The one row is the number of documents that came after the last `classify run`.
SELECT count(*) AS documents FROM predictions RIGHT ANTI JOIN documents ON documents.url = predictions.url
