-- One row is a community, with its central words: those that its other words are most strongly tied to.
WITH inside AS (
    SELECT ties.related AS id, sum(CAST(round(score * 10000) AS BIGINT)) AS pull
    FROM ties
    JOIN membership a ON a.id = ties.word
    JOIN membership b ON b.id = ties.related AND b.community = a.community
    GROUP BY ties.related
),

central AS (
    SELECT community, count(*) AS size, array_agg(word ORDER BY pull DESC NULLS LAST, word) AS words
    FROM membership
    JOIN vocabulary ON vocabulary.id = membership.id
    LEFT JOIN inside ON inside.id = membership.id
    GROUP BY community
)

SELECT community, array_to_string(words[1:3], ', ') AS label, size, words[1:10] AS central_words
FROM central
ORDER BY community
