-- One row is an abbreviation with a meaning that some pages give it, in its commonest hyphenation.
-- @plan pages
WITH found AS (
    SELECT page, defined_abbreviations(blocks, corpus.language) AS items
    FROM corpus JOIN documents ON documents.url = corpus.url
),

definitions AS (
    SELECT page, item['abbreviation'] AS abbreviation, item['meaning'] AS meaning
    FROM (SELECT page, unnest(items) AS item FROM found)
),

-- A page that hyphenates it in two ways counts once.
spelt AS (
    SELECT abbreviation, meaning, count(*) AS pages
    FROM (SELECT abbreviation, max(meaning) AS meaning FROM definitions GROUP BY page, abbreviation, replace(meaning, '-', ' '))
    GROUP BY abbreviation, meaning
)

SELECT abbreviation, first_value(meaning ORDER BY pages DESC, meaning DESC) AS meaning, sum(pages) AS pages
FROM spelt
GROUP BY abbreviation, replace(meaning, '-', ' ')
