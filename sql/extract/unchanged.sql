-- One row is an earlier candidate that still holds.
SELECT earlier.*
FROM wanted
RIGHT SEMI JOIN earlier
    ON earlier.fetch_id = wanted.fetch_id AND earlier.variant = wanted.variant
