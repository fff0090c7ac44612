-- The one row, if any, is the newest robots.txt that was read at the URL $url, in hexadecimal.
SELECT encode(body, 'hex') AS body
FROM robots
WHERE url = $url AND status BETWEEN 200 AND 299
ORDER BY fetch_time DESC
LIMIT 1
