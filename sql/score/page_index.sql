-- One row is a page of `word_index`. It has no URL, so `forget` finds nothing here to remove.
SELECT page, hash_of(url) AS url_hash FROM corpus ORDER BY page
