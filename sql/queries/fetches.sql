-- One row is a fetch of the URL whose key is $key, oldest first.
SELECT url, fetch_time, status, error, content_type, redirect_to, truncated, depth
FROM pages
WHERE url_key(url) = $key
ORDER BY fetch_time
