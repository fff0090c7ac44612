-- One row is a URL that was fetched, with the time of the last attempt.
SELECT url_key(url) AS key, CAST(max(fetch_time) AS BIGINT) AS last_time FROM pages GROUP BY url_key(url)
