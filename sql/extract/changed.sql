-- One row is a reading whose earlier candidates, if it had any, no longer hold.
SELECT wanted.*
FROM (SELECT DISTINCT fetch_id, variant FROM earlier) done
RIGHT ANTI JOIN wanted ON wanted.fetch_id = done.fetch_id AND wanted.variant = done.variant
