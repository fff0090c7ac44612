-- One row is a candidate of a document. A duplicate's candidates need spellings too, but have no say in them.
SELECT
    url, language, form, candidates.key, chosen, place, score, first_key, last_key, lacks_stop_list,
    duplicate_of IS NULL AS is_original,
    CASE WHEN duplicate_of IS NULL THEN uses ELSE 0 END AS uses,
    CASE WHEN duplicate_of IS NULL THEN capitals ELSE 0 END AS capitals
FROM standing JOIN candidates ON candidates.fetch_id = standing.fetch_id
WHERE problem IS NULL
