-- One row is a stored URL.
SELECT DISTINCT url FROM pages ORDER BY url
