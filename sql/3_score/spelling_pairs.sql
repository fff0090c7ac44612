-- One row is a form with a plainer spelling that is a form too, and the kind of `change` between them.
WITH forms AS (
    SELECT DISTINCT lower(form) AS form FROM word_forms
),

guesses AS (
    SELECT form, item['spelling'] AS spelling, item['change'] AS change
    FROM (SELECT form, unnest(other_spellings(form)) AS item FROM forms)
)

SELECT * FROM guesses WHERE spelling IN (SELECT form FROM forms)
