-- The words that two words have in common, ranked by the weaker of the two ties.
WITH ties AS (
    SELECT target AS word, score FROM edges WHERE source IN ('moon', 'ocean')
    UNION ALL
    SELECT source, score FROM edges WHERE target IN ('moon', 'ocean')
)

SELECT word, min(score) AS score
FROM ties
GROUP BY word
HAVING count(*) = 2
ORDER BY score DESC, word
LIMIT 10
