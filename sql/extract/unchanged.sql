-- One row is a candidate that still holds, from a file that is being replaced.
SELECT replaced.*
FROM wanted
RIGHT SEMI JOIN replaced ON replaced.fetch_id = wanted.fetch_id AND replaced.variant = wanted.variant
