-- One row is a form that may be a keyword, with the key of its word. It `is_fixed` if a record or the user spelt it.
-- @plan as_written
WITH ends AS (
    SELECT unnest([first_key, last_key]) AS key, uses FROM phrases WHERE is_name
),

in_names AS (
    SELECT key, max(uses) AS uses FROM ends GROUP BY key
),

-- `angeles` is no word beside `los angeles`: it hardly stands outside names, and one name has much of it.
bound AS (
    SELECT forms.key
    FROM in_names JOIN forms ON forms.key = in_names.key
    GROUP BY forms.key
    HAVING sum(whole) <= 0.1 * sum(forms.uses) AND max(in_names.uses) >= 0.4 * sum(forms.uses)
        AND count(chosen) = 0 AND NOT bool_or(is_given)
),

kept AS (
    SELECT
        forms.form, forms.key AS stem,
        CASE
            WHEN chosen IS NOT NULL OR is_given OR array_has(string_to_array($settled_languages, ' '), language) AND lemmas.key IS NULL
                THEN forms.key
            -- A stem alone joins other words too.
            ELSE coalesce(lemmas.key, CASE WHEN $with_folding THEN replace(forms.form, '-', '') ELSE forms.key END)
        END AS key,
        lemma, coalesce(chosen, alias_of) AS chosen, uses, capitals, NULL AS twin, chosen IS NOT NULL OR is_given AS is_fixed
    FROM lemmas RIGHT JOIN forms ON forms.form = lemmas.form
    WHERE first_key IS NULL AND is_stopped IS NOT TRUE AND forms.key NOT IN (SELECT key FROM bound)
    UNION ALL
    SELECT form, forms.key AS stem, forms.key, NULL AS lemma, chosen, forms.uses, capitals, twin, false AS is_fixed
    FROM phrases JOIN forms ON forms.key = phrases.key
    WHERE forms.first_key IS NOT NULL
),

-- A form that mostly has a capital, while its base mostly has none, is a name: `Windows` is no plural.
keyed AS (
    SELECT
        kept.form, kept.stem, kept.lemma, kept.chosen, kept.uses, kept.twin, kept.is_fixed,
        CASE
            WHEN kept.chosen IS NOT NULL THEN min(kept.key) OVER (PARTITION BY kept.chosen)
            WHEN kept.lemma IS NOT NULL OR replace(kept.form, '-', '') = kept.key THEN kept.key
            WHEN 2 * kept.capitals > kept.uses AND 2 * base.capitals <= base.uses AND base.chosen IS NULL THEN kept.form
            ELSE kept.key
        END AS key
    FROM kept LEFT JOIN kept base ON base.form = kept.key
)

SELECT keyed.form, keyed.stem, coalesce(other.key, keyed.key) AS key, keyed.lemma, keyed.chosen, keyed.uses, keyed.is_fixed
FROM (SELECT form, key FROM keyed WHERE form IN (SELECT twin FROM phrases)) other RIGHT JOIN keyed ON other.form = keyed.twin
