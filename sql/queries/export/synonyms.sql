-- One row is two names for one thing, the best attested first. Two aliases of one word are such a pair too.
WITH aliases AS (
    SELECT * FROM synonyms WHERE kind = 'alias' AND caveat IS NULL
),

siblings AS (
    SELECT one.word, other.word AS synonym, least(one.pages, other.pages) AS pages
    FROM aliases one JOIN aliases other ON one.synonym = other.synonym AND one.word < other.word
),

pairs AS (
    SELECT word, synonym, caveat, pages, 1 AS place FROM synonyms
    UNION ALL
    SELECT siblings.word, siblings.synonym, NULL, siblings.pages, 2
    FROM synonyms RIGHT ANTI JOIN siblings
        ON least(synonyms.word, synonyms.synonym) = siblings.word AND greatest(synonyms.word, synonyms.synonym) = siblings.synonym
)

SELECT word, synonym, caveat FROM pairs ORDER BY place, pages DESC, word, synonym
