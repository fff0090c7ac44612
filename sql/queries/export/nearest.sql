-- One row is a word with its $limit best neighbours: by weight if $by_weight, and else by score.
-- Rules leave out what `related` does. Other formats show the edges as they are.
WITH both_ways AS (
    SELECT source AS word, target AS other, weight, score FROM strong_edges
    UNION ALL
    SELECT target, source, weight, score FROM strong_edges
)

SELECT both_ways.word, best(both_ways.other, CASE WHEN $by_weight THEN weight ELSE score END, $limit) AS neighbours
FROM (SELECT * FROM non_neighbours WHERE $for_rules) left_out
RIGHT ANTI JOIN both_ways ON both_ways.word = left_out.word AND both_ways.other = left_out.other
GROUP BY both_ways.word
