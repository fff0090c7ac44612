-- One row is a run of words that is a name, a term, or another spelling of the word `twin`.
-- A term makes up a large `share` of the uses of its rarer end. Or pages set it apart, or come back to it, as they do to
-- their subjects and not to formulas. Only in English do we know that a run `is_noun_phrase`, so elsewhere it needs a share.
-- @plan as_written
WITH words AS (
    SELECT key, sum(uses) AS uses FROM forms WHERE first_key IS NULL GROUP BY key
),

solids AS (
    SELECT replace(form, '-', '') AS solid, min(form) AS form FROM forms WHERE first_key IS NULL AND chosen IS NULL GROUP BY 1
),

-- In more text, more runs come a few times by chance.
chance AS (
    SELECT greatest(3, floor(log10(sum(uses)) - 0.5)) AS least_uses FROM words
),

runs AS (
    SELECT
        key, min(first_key) AS first_key, min(last_key) AS last_key, min(solids.form) AS twin,
        sum(uses) AS uses, sum(whole) AS whole, sum(pages) AS pages, sum(in_prose) AS in_prose,
        sum(repeating_pages) AS repeating_pages,
        sum(marking_pages) AS marking_pages, sum(keyphrase_pages) AS keyphrase_pages,
        sum(capitals) >= 0.8 * sum(uses) AS is_name, min(language) = 'en' AS is_noun_phrase,
        min(language) = 'de' AS nouns_have_capitals
    FROM solids RIGHT JOIN forms ON solid = replace(replace(forms.form, ' ', ''), '-', '')
    WHERE first_key IS NOT NULL
    GROUP BY key
),

measured AS (
    SELECT runs.*, 1.0 * runs.uses / greatest(least(opening.uses, closing.uses), runs.uses, 1) AS share
    FROM runs LEFT JOIN words opening ON opening.key = first_key LEFT JOIN words closing ON closing.key = last_key
)

SELECT key, first_key, last_key, twin, uses, is_name
FROM chance CROSS JOIN measured
WHERE twin IS NOT NULL OR in_prose > 0 AND CASE
    -- Capitals show where a name begins and ends, so it needs least.
    WHEN is_name THEN (pages >= 2 OR uses >= 3) AND uses >= 2 AND in_prose >= 0.15 * uses
        AND share >= CASE WHEN nouns_have_capitals THEN 0.25 ELSE 0.05 END
    WHEN uses < least_uses OR pages < 2 THEN false
    WHEN NOT is_noun_phrase THEN share >= 0.3 OR (share >= 0.1 AND marking_pages > 0 AND repeating_pages > 1)
    -- As in C-value, uses inside a longer term do not count.
    WHEN whole < 3 OR (whole < 0.25 * uses AND marking_pages = 0) THEN false
    ELSE (share >= 0.3 AND repeating_pages + marking_pages + keyphrase_pages > 0)
        OR (marking_pages > 0 AND repeating_pages > 1)
        OR (repeating_pages >= 3 AND (repeating_pages >= 0.3 * pages OR keyphrase_pages >= 3))
END
