-- One row is a form that may be a keyword, with the key of its word.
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
    SELECT forms.form, forms.key AS stem, coalesce(lemmas.key, forms.key) AS key, lemma, chosen, uses, capitals, NULL AS twin
    FROM lemmas RIGHT JOIN forms ON forms.form = lemmas.form
    WHERE first_key IS NULL AND forms.key NOT IN (SELECT key FROM bound)
    UNION ALL
    SELECT form, forms.key AS stem, forms.key, NULL AS lemma, chosen, forms.uses, capitals, twin
    FROM phrases JOIN forms ON forms.key = phrases.key
    WHERE forms.first_key IS NOT NULL
),

-- A form that mostly has a capital, while its base mostly has none, is a name: `Windows` is no plural.
keyed AS (
    SELECT
        kept.form, kept.stem, kept.lemma, kept.chosen, kept.uses, kept.twin,
        CASE
            WHEN kept.chosen IS NOT NULL THEN min(kept.key) OVER (PARTITION BY kept.chosen)
            WHEN kept.lemma IS NOT NULL OR replace(kept.form, '-', '') = kept.key THEN kept.key
            WHEN 2 * kept.capitals > kept.uses AND 2 * base.capitals <= base.uses AND base.chosen IS NULL THEN kept.form
            ELSE kept.key
        END AS key
    FROM kept LEFT JOIN kept base ON base.form = kept.key
)

SELECT keyed.form, keyed.stem, coalesce(other.key, keyed.key) AS key, keyed.lemma, keyed.chosen, keyed.uses
FROM (SELECT form, key FROM keyed WHERE form IN (SELECT twin FROM phrases)) other RIGHT JOIN keyed ON other.form = keyed.twin
