-- One row is a candidate that is no inferred function word, and neither starts nor ends with one.
WITH opened AS (
    SELECT proposed.*
    FROM function_words f
    RIGHT ANTI JOIN proposed ON coalesce(first_key, proposed.form) = f.form AND (everywhere OR coalesce(language, '') = code)
)

SELECT opened.*
FROM function_words f RIGHT ANTI JOIN opened ON last_key = f.form AND (everywhere OR coalesce(language, '') = code)
