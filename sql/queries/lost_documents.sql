-- The one row is how many documents of the last snapshot are no documents now.
SELECT count(*) AS documents FROM last_corpus LEFT ANTI JOIN selected ON selected.url = last_corpus.url
