-- One row is an article that is new or has changed, with what is worked out from its words:
-- a signature for finding copies, and the terms for grouping.
-- @materialize view
SELECT
    url, article_texts.digest, minhash(text) AS signature,
    story_terms(CASE WHEN has_title THEN title END, text, language) AS terms
FROM (SELECT digest FROM kept_features) done RIGHT ANTI JOIN article_texts ON article_texts.digest = done.digest
