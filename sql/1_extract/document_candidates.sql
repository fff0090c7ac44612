-- One row is a candidate of a document. A duplicate's candidates need spellings too, but have no say in them.
-- @materialize view
SELECT
    document_variants.fetch_id, url, is_original, page_language, language, form, key, chosen, first_key, last_key,
    place, weight, quota, is_marked, in_prose, salience, lacks_stop_list,
    CASE WHEN is_original THEN uses ELSE 0 END AS uses,
    CASE WHEN is_original THEN capitals ELSE 0 END AS capitals,
    CASE WHEN is_original THEN lowers ELSE 0 END AS lowers,
    CASE WHEN is_original THEN whole ELSE 0 END AS whole
FROM document_variants JOIN keyword_candidates ON keyword_candidates.fetch_id = document_variants.fetch_id AND keyword_candidates.variant = document_variants.variant
