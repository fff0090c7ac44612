-- One row is a community, with its central words: those that its other words are most strongly tied to.
-- @materialize table
-- @access lookup
WITH inside AS (
    SELECT neighbour_graph.related AS id, sum(CAST(round(score * 10000) AS BIGINT)) AS pull
    FROM neighbour_graph
    JOIN membership a ON a.id = neighbour_graph.word
    JOIN membership b ON b.id = neighbour_graph.related AND b.community = a.community
    GROUP BY neighbour_graph.related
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
