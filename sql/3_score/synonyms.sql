-- One row is two names for one thing: an abbreviation and its meaning, two spellings, or an alias and its word.
-- @materialize table
-- @access lookup
WITH pairs AS (
    SELECT
        alias AS word, word AS synonym, 'alias' AS kind, coalesce(pages, 0) AS pages,
        CASE WHEN is_capitals AND is_ordinary THEN 'ordinary word' END AS caveat, 1 AS place
    FROM aliases LEFT JOIN name_uses ON name = alias
    UNION ALL
    SELECT abbreviation, meaning, 'abbreviation', pages, caveat, 2 FROM abbreviation_synonyms
    UNION ALL
    SELECT form, spelling, 'spelling', pages, NULL, 3 FROM spelling_synonyms
),

banned AS (
    SELECT one.spelling AS word, other.spelling AS synonym
    FROM ban_spellings one JOIN ban_spellings other ON one.ban = other.ban AND one.side <> other.side
),

ranked AS (
    SELECT
        pairs.*,
        row_number() OVER (
            PARTITION BY least(pairs.word, pairs.synonym), greatest(pairs.word, pairs.synonym) ORDER BY place, pairs.word, caveat
        ) AS rank
    FROM banned RIGHT ANTI JOIN pairs ON pairs.word = banned.word AND pairs.synonym = banned.synonym
)

SELECT word, synonym, kind, pages, caveat FROM ranked WHERE rank = 1 ORDER BY word, synonym
