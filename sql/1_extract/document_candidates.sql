-- One row is a candidate of a document. A duplicate's candidates need spellings too, but have no say in them.
-- @materialize view
SELECT
    document_variants.fetch_id, url, language, form, key, chosen, place, score, first_key, last_key, lacks_stop_list, is_original,
    CASE WHEN is_original THEN uses ELSE 0 END AS uses,
    CASE WHEN is_original THEN capitals ELSE 0 END AS capitals
FROM document_variants JOIN keyword_candidates ON keyword_candidates.fetch_id = document_variants.fetch_id AND keyword_candidates.variant = document_variants.variant
