-- One row is a body that a URL has had, and whether it is the newest.
SELECT key, content_digest AS digest, fetch_time = max(fetch_time) OVER (PARTITION BY key) AS is_newest
FROM responses
WHERE content_digest IS NOT NULL
