-- One row is a pair in which a word is among the other's best in either snapshot: its two ids, in one number.
-- With $around, one of them is that word.
WITH listed AS (
    SELECT true AS is_new, word, related, score FROM new_related
    UNION ALL
    SELECT false, word, related, score FROM old_related
),

pairs AS (
    SELECT least(a.id, b.id) AS first, greatest(a.id, b.id) AS second, score
    FROM names b
    JOIN (names a JOIN listed ON a.own = listed.word AND a.is_new = listed.is_new)
        ON b.own = listed.related AND b.is_new = listed.is_new
    WHERE a.id <> b.id AND ($around = '' OR a.own = $around OR a.word = $around OR b.own = $around OR b.word = $around)
)

SELECT (first << 32) + second AS pair, max(score) AS strength
FROM phrase_overlaps RIGHT ANTI JOIN pairs ON first = phrase_overlaps.word AND second = other
GROUP BY 1
