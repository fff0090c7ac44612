-- One row is a candidate that still holds, from a file that is being replaced.
SELECT replaced.*
FROM pages_to_score
RIGHT SEMI JOIN replaced ON replaced.fetch_id = pages_to_score.fetch_id AND replaced.variant = pages_to_score.variant
