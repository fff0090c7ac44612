-- One row is a form that may be a keyword, with its word. Keys that differ only in spaces are one word's, unless one is fixed.
-- A word is spelt as the user chose, or as its lemma, or in a base form that is not rare, or else in its commonest form.
-- @materialize internal
-- @stored_as forms_of_words
-- @plan as_written
WITH known AS (
    SELECT DISTINCT lemma AS base FROM lemmas WHERE lemma IS NOT NULL
),

spelt AS (
    SELECT word_keys.*, coalesce('=' || fixed.key, replace(word_keys.key, ' ', '')) AS solid
    FROM (SELECT DISTINCT key FROM word_keys WHERE is_fixed) fixed RIGHT JOIN word_keys ON word_keys.key = fixed.key
),

marked AS (
    SELECT
        spelt.*,
        -- A phrase has no lemma, but its base form begins or ends with one.
        opening.base IS NOT NULL OR closing.base IS NOT NULL OR translate(form, ' -', '') = replace(key, ' ', '') AS is_base
    FROM known closing
    RIGHT JOIN (known opening RIGHT JOIN spelt ON opening.base = split_part(form, ' ', 1)) ON closing.base = split_part(form, ' ', -1)
),

words AS (
    SELECT
        solid, min(key) AS key,
        first_value(
            coalesce(chosen, lemma, lower(form))
            ORDER BY chosen NULLS LAST, lemma IS NULL, uses * CASE WHEN is_base THEN 10 ELSE 1 END DESC, form
        ) AS word
    FROM marked
    GROUP BY solid
)

SELECT form, stem, words.key, word FROM words JOIN spelt ON spelt.solid = words.solid
