-- One row is one of $limit words that stand for the graph, or for the community $community unless that is 0.
-- The largest $communities take turns, the larger ones more often. Each gives its most prominent words:
-- those that are keywords of many pages, and to which many of its other words are tied.
WITH pulls AS (
    SELECT related.related AS word, sum(CAST(round(score * 10000) AS BIGINT)) AS pull
    FROM words b JOIN (words a JOIN related ON a.word = related.word) ON b.word = related.related AND b.community = a.community
    WHERE rank <= 10 AND $community IN (0, a.community)
    GROUP BY related.related
),

weighed AS (
    SELECT words.word, pages, community, pull * sqrt(pages) AS prominence
    FROM pulls RIGHT JOIN words ON words.word = pulls.word
    WHERE $community IN (0, community)
),

places AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY community ORDER BY prominence DESC NULLS LAST, word) AS place,
        count(*) OVER (PARTITION BY community) AS size
    FROM weighed
)

SELECT word, pages, community, community > $communities AS is_minor, place / sqrt(size) AS turn
FROM places
ORDER BY is_minor NULLS LAST, turn, word
LIMIT $limit
