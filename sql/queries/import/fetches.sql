-- One row is a stored fetch, as an archive's record would name it.
SELECT url, CAST(fetch_time AS BIGINT) AS time, content_digest AS digest FROM pages
