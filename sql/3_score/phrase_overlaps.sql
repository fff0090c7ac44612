-- One row is a word and a later one that it is part of, or that is part of it.
-- `york` meets `new york` by construction, which is no evidence.
WITH pieces AS (
    SELECT id, unnest(phrase_parts(spelling)) AS piece FROM lexicon
)

SELECT DISTINCT least(pieces.id, lexicon.id) AS word, greatest(pieces.id, lexicon.id) AS other
FROM pieces JOIN lexicon ON spelling = piece
