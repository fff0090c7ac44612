-- One row is a stored URL, with the digest of its newest body.
SELECT key, first_value(content_digest ORDER BY fetch_time DESC) AS digest FROM answers GROUP BY key
