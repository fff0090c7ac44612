-- One row is a spelling that leads to a word: one of its forms, or its key unless that is another word's form.
WITH spelt AS (
    SELECT form, key, id, numbered.word FROM numbered JOIN forms_of_words ON forms_of_words.word = numbered.word
),

all_spellings AS (
    SELECT form AS spelling, id, false AS is_key FROM spelt
    UNION ALL
    SELECT word, id, false FROM numbered
    UNION ALL
    SELECT key, id, true FROM spelt
)

SELECT spelling, first_value(id ORDER BY is_key, id) AS id FROM all_spellings GROUP BY spelling
