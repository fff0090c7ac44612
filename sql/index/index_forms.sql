-- One row is a form with its word, and the uses of both. A word is spelt as its family is, unless that is a mere key,
-- or a function word: `US` is not `us`.
-- @materialize internal
-- @access lookup
WITH families AS (
    SELECT family, sum(uses) AS uses, bool_or(is_known OR form = family) AS is_spelt, min(form) AS first_form
    FROM form_families
    WHERE is_content
    GROUP BY family
),

words AS (
    SELECT family, uses, CASE WHEN is_spelt AND taken IS NULL THEN family ELSE first_form END AS word
    FROM (SELECT form AS taken FROM form_families WHERE NOT is_content) RIGHT JOIN families ON family = taken
)

SELECT word, form, key, is_content, is_participle, form_families.uses, words.uses AS word_uses
FROM words JOIN form_families ON form_families.family = words.family
WHERE is_content
UNION ALL
SELECT form AS word, form, form AS key, is_content, is_participle, uses, uses AS word_uses FROM form_families WHERE NOT is_content
ORDER BY word, form
