-- The last second that a date of this precision may mean.
-- @takes date, precision
CASE $precision
    WHEN 'day' THEN $date + INTERVAL '86399 seconds'
    WHEN 'month' THEN $date + INTERVAL '1 month' - INTERVAL '1 second'
    WHEN 'year' THEN $date + INTERVAL '1 year' - INTERVAL '1 second'
    ELSE $date
END
