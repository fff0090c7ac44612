-- One row is an abbreviation with a meaning, and a `caveat` if a search for one should not find the other.
WITH ranked AS (
    SELECT
        abbreviation, meaning, pages, max(pages) OVER (PARTITION BY abbreviation) AS most_pages,
        first_value(meaning) OVER (PARTITION BY abbreviation ORDER BY pages DESC, meaning) AS commonest
    FROM abbreviations
),

compared AS (
    SELECT *, is_same_meaning(meaning, commonest) AS is_main FROM ranked
),

weighed AS (
    SELECT
        *, sum(pages) OVER (PARTITION BY abbreviation) AS defining_pages,
        sum(CASE WHEN is_main THEN pages ELSE 0 END) OVER (PARTITION BY abbreviation) AS main_pages
    FROM compared
)

SELECT
    abbreviation, meaning, weighed.pages,
    CASE
        -- A script without capitals has nothing to tell by.
        WHEN is_function_word(abbreviation, $language) OR is_ordinary AND upper(abbreviation) <> abbreviation THEN 'ordinary word'
        WHEN NOT is_main OR main_pages < 0.8 * defining_pages THEN 'ambiguous'
        -- Two letters can stand for much, and few of the pages that use these say for what.
        WHEN length(abbreviation) = 2 AND main_pages < 3 AND 5 * main_pages < name_uses.pages THEN 'ambiguous'
    END AS caveat
FROM weighed LEFT JOIN name_uses ON name = abbreviation
-- What is far rarer than the usual meaning is mostly a slip. And two letters are in many a word by chance.
WHERE 10 * weighed.pages > most_pages
    AND (weighed.pages > 1 OR length(abbreviation) > 2 OR meaning ~ '[ -]' OR upper(abbreviation) = abbreviation)
