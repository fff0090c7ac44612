-- The one row is the time of the earliest response.
SELECT min(fetch_time) AS time FROM parsed_pages
