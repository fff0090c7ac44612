-- One row is a spelling that leads to a word: the word itself, one of its forms, or what its unseen forms would have.
-- That is its key, a stem that no other word shares, or a form with spaces for its hyphens.
WITH spelt AS (
    SELECT form, stem, key, id FROM word_ids JOIN word_forms ON word_forms.word = word_ids.word
),

shared AS (
    SELECT stem FROM word_forms GROUP BY stem HAVING min(word) <> max(word)
),

guesses AS (
    SELECT key AS spelling, id, 2 AS place FROM spelt
    UNION ALL
    SELECT replace(key, ' ', ''), id, 3 FROM spelt WHERE key LIKE '% %'
    UNION ALL
    SELECT replace(form, '-', ' '), id, 3 FROM spelt WHERE form LIKE '%-%'
    UNION ALL
    SELECT spelt.stem, id, 4 FROM shared RIGHT ANTI JOIN spelt ON spelt.stem = shared.stem
),

all_spellings AS (
    SELECT word AS spelling, id, 0 AS place FROM word_ids
    UNION ALL
    SELECT form, id, 1 FROM spelt
    UNION ALL
    SELECT guesses.* FROM word_forms RIGHT ANTI JOIN guesses ON spelling = form
)

SELECT spelling, first_value(id ORDER BY place, id) AS id FROM all_spellings GROUP BY spelling
