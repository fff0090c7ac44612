-- One row is a candidate of a document. A duplicate's candidates need spellings too, but have no say in them.
SELECT
    holders.fetch_id, url, language, form, key, chosen, place, score, first_key, last_key, lacks_stop_list, is_original,
    CASE WHEN is_original THEN uses ELSE 0 END AS uses,
    CASE WHEN is_original THEN capitals ELSE 0 END AS capitals
FROM holders JOIN candidates ON candidates.fetch_id = holders.fetch_id AND candidates.variant = holders.variant
