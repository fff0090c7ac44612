-- One row is a form, with one key: the user's, or else the one that most of its uses have.
-- Few have more than one, and only those are ranked, since a window is slow over many small groups.
-- @plan as_written
WITH contested AS (
    SELECT form FROM form_keys GROUP BY form HAVING count(*) > 1
),

ranked AS (
    SELECT
        form_keys.form, key,
        row_number() OVER (
            PARTITION BY form_keys.form ORDER BY chosen IS NULL, first_key IS NOT NULL, uses DESC, key
        ) AS place
    FROM contested JOIN form_keys ON form_keys.form = contested.form
)

SELECT form_keys.*
FROM (SELECT form, key FROM ranked WHERE place > 1) outvoted
RIGHT ANTI JOIN form_keys ON form_keys.form = outvoted.form AND form_keys.key = outvoted.key
