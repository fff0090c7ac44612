-- One row is a spelling that leads to a word: one of its forms, or its key unless that is another word's form.
WITH spelt AS (
    SELECT form, key, id, word_ids.word FROM word_ids JOIN word_forms ON word_forms.word = word_ids.word
),

all_spellings AS (
    SELECT form AS spelling, id, false AS is_key FROM spelt
    UNION ALL
    SELECT word, id, false FROM word_ids
    UNION ALL
    SELECT key, id, true FROM spelt
)

SELECT spelling, first_value(id ORDER BY is_key, id) AS id FROM all_spellings GROUP BY spelling
