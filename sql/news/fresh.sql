-- One row is an article that is new or has changed, with what is worked out from its words:
-- a signature for finding copies, the terms for grouping, and those for searching.
SELECT
    url, reports.digest, minhash(text) AS signature,
    story_terms(CASE WHEN has_title THEN title END, text, language) AS terms,
    search_terms(CASE WHEN has_title THEN title END, text, language) AS index_terms
FROM (SELECT digest FROM known) done RIGHT ANTI JOIN reports ON reports.digest = done.digest
