-- One row is a word and another that is never listed as its neighbour: a part of a phrase, or the other of a banned pair.
-- `ban_spellings` has the spellings under which the graph may know each side of each ban, the likeliest first.
-- @materialize internal
WITH parts AS (
    SELECT word, unnest(phrase_parts(word)) AS part FROM vocabulary
),

banned AS (
    SELECT ban, side, first_value(word ORDER BY place) AS word
    FROM ban_spellings JOIN spellings ON spellings.spelling = ban_spellings.spelling
    GROUP BY ban, side
)

SELECT parts.word, spellings.word AS other FROM parts JOIN spellings ON spelling = part
UNION
SELECT one.word, another.word AS other FROM banned one JOIN banned another ON one.ban = another.ban AND one.side <> another.side
