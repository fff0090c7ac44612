-- One row is a word with its neighbours. With $inflections, each of its forms has such a row.
WITH forms AS (
    SELECT word AS form, word FROM nearest
    UNION
    SELECT form, word FROM word_forms WHERE $inflections
)

SELECT form, nearest.word, neighbours FROM nearest JOIN forms ON forms.word = nearest.word ORDER BY form
