-- A date that a page or a feed gives, unless it is later than its fetch. A local time with no zone may be 14 hours ahead,
-- and then counts as the time of the fetch.
-- @takes date, fetch_time
CASE WHEN $date <= $fetch_time THEN $date WHEN $date <= $fetch_time + INTERVAL '14 hours' THEN $fetch_time END
