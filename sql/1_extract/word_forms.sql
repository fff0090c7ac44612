-- One row is a form that may be a keyword, with its word: the user's spelling, or the commonest form of its key.
-- @materialize internal
-- @stored_as forms_of_words
-- @plan as_written
WITH ends AS (
    SELECT unnest([first_key, last_key]) AS key, uses FROM phrases WHERE is_name
),

in_names AS (
    SELECT key, sum(uses) AS uses FROM ends GROUP BY key
),

-- `angeles` is no word beside `los angeles`.
bound AS (
    SELECT forms.key
    FROM in_names JOIN forms ON forms.key = in_names.key
    GROUP BY forms.key
    HAVING max(in_names.uses) >= 0.9 * sum(forms.uses) AND count(chosen) = 0 AND NOT bool_or(is_given)
),

kept AS (
    SELECT form, key, chosen, uses, capitals FROM forms WHERE first_key IS NULL AND key NOT IN (SELECT key FROM bound)
    UNION ALL
    SELECT form, forms.key, chosen, forms.uses, capitals FROM phrases JOIN forms ON forms.key = phrases.key
    WHERE forms.first_key IS NOT NULL
),

-- A form that mostly has a capital, while its base mostly has none, is a name: `Windows` is no plural.
keyed AS (
    SELECT
        kept.form, kept.chosen, kept.uses,
        CASE
            WHEN kept.chosen IS NOT NULL THEN min(kept.key) OVER (PARTITION BY kept.chosen)
            WHEN 2 * kept.capitals > kept.uses AND 2 * base.capitals <= base.uses AND base.chosen IS NULL THEN kept.form
            ELSE kept.key
        END AS key
    FROM kept LEFT JOIN kept base ON base.form = kept.key
)

SELECT unnest(forms) AS form, key, word
FROM (
    SELECT
        key, array_agg(form) AS forms,
        first_value(coalesce(chosen, form) ORDER BY chosen NULLS LAST, uses DESC, form) AS word
    FROM keyed
    GROUP BY key
)
