-- One row is a form, with one language and key: the user's, or else those that most of its uses have.
-- Few have more than one, and only those are ranked, since a window is slow over many small groups.
-- @plan as_written
WITH contested AS (
    SELECT form FROM form_keys GROUP BY form HAVING count(*) > 1
),

ranked AS (
    SELECT
        form_keys.form, language, key,
        row_number() OVER (
            PARTITION BY form_keys.form ORDER BY chosen IS NULL, first_key IS NOT NULL, uses DESC, key, language
        ) AS place
    FROM contested JOIN form_keys ON form_keys.form = contested.form
)

SELECT form_keys.*
FROM (SELECT form, language, key FROM ranked WHERE place > 1) outvoted
RIGHT ANTI JOIN form_keys ON form_keys.form = outvoted.form AND form_keys.language = outvoted.language AND form_keys.key = outvoted.key
