-- One row is a word with the later words that it is part of, or that are part of it.
-- `york` meets `new york` by construction, which is no evidence.
WITH pieces AS (
    SELECT id, unnest(phrase_parts(spelling)) AS piece FROM lexicon
),

pairs AS (
    SELECT DISTINCT least(pieces.id, lexicon.id) AS word, greatest(pieces.id, lexicon.id) AS other
    FROM pieces JOIN lexicon ON spelling = piece
)

SELECT word, array_agg(other) AS others FROM pairs GROUP BY word
