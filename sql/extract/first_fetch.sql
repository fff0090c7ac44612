-- The one row is the time of the earliest answer.
SELECT min(fetch_time) AS time FROM readings
