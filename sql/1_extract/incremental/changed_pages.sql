-- One row is a parsed page whose earlier candidates, if it had any, no longer hold.
SELECT pages_to_score.*
FROM (SELECT DISTINCT fetch_id, variant FROM earlier) done
RIGHT ANTI JOIN pages_to_score ON pages_to_score.fetch_id = done.fetch_id AND pages_to_score.variant = done.variant
