-- One row is one of $limit words that stand for the graph, or for the community $community unless that is 0.
-- The largest $communities take turns, as often as their ties are strong. One with far weaker ties than the strongest
-- is mostly chance, and waits. Each gives the words to which most of its others are tied, and of those the common ones.
WITH pulls AS (
    SELECT related.related AS word, sum(CAST(round(score * 10000) AS BIGINT)) AS pull
    FROM words b JOIN (words a JOIN related ON a.word = related.word) ON b.word = related.related AND b.community = a.community
    WHERE rank <= 10 AND $community IN (0, a.community)
    GROUP BY related.related
),

weighed AS (
    SELECT words.word, pages, community, pull, pull * power(pages, 0.25) AS prominence
    FROM pulls RIGHT JOIN words ON words.word = pulls.word
    WHERE $community IN (0, community)
),

places AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY community ORDER BY prominence DESC NULLS LAST, word) AS place,
        CAST(sum(pull) OVER (PARTITION BY community) AS DOUBLE) AS strength
    FROM weighed
)

SELECT
    word, pages, community,
    community > $communities OR 5 * strength < max(strength) OVER () AS is_minor,
    place / strength AS turn
FROM places
ORDER BY is_minor NULLS LAST, turn NULLS LAST, word
LIMIT $limit
