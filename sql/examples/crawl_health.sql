-- How each host answered.
SELECT host, status, error, count(*) AS fetches, max(fetch_time) AS last_fetch
FROM pages
GROUP BY host, status, error
ORDER BY host, fetches DESC
