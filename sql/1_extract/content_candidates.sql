-- One row is a candidate that is no inferred function word, and neither starts nor ends with one.
-- @materialize view
-- @skip_if_empty function_words
-- @instead document_candidates
WITH opened AS (
    SELECT document_candidates.*
    FROM function_words f
    RIGHT ANTI JOIN document_candidates ON coalesce(first_key, document_candidates.form) = f.form AND (everywhere OR coalesce(page_language, '') = code)
)

SELECT opened.*
FROM function_words f RIGHT ANTI JOIN opened ON last_key = f.form AND (everywhere OR coalesce(page_language, '') = code)
