-- One row is a word with its $limit best neighbours: by weight if $by_weight, and else by score.
WITH both_ways AS (
    SELECT source AS word, target AS other, weight, score FROM strong_edges
    UNION ALL
    SELECT target, source, weight, score FROM strong_edges
)

SELECT word, best(other, CASE WHEN $by_weight THEN weight ELSE score END, $limit) AS neighbours FROM both_ways GROUP BY word
