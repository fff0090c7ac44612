-- One row is a candidate of a document. A duplicate's candidates need spellings too, but have no say in them.
-- @materialize view
SELECT
    document_variants.fetch_id, url, is_original, page_language, language, form, key, chosen, first_key, last_key,
    place, weight, quota, is_marked, salience, lacks_stop_list,
    CASE WHEN is_original THEN uses ELSE 0 END AS uses,
    CASE WHEN is_original THEN capitals ELSE 0 END AS capitals,
    CASE WHEN is_original THEN lowers ELSE 0 END AS lowers,
    CASE WHEN is_original THEN whole ELSE 0 END AS whole,
    CASE WHEN is_original THEN in_prose ELSE 0 END AS in_prose,
    CASE WHEN is_original THEN sections ELSE 0 END AS sections,
    CASE WHEN is_original THEN repeating_sections ELSE 0 END AS repeating_sections
FROM document_variants JOIN keyword_candidates ON keyword_candidates.fetch_id = document_variants.fetch_id AND keyword_candidates.variant = document_variants.variant
