-- One row is a page of `word_index`. It has no URL, so `forget` finds nothing here to remove.
-- @materialize internal
-- @access lookup
-- @plan as_written
SELECT page, hash_of(url) AS url_hash FROM corpus ORDER BY page
