-- One row is $word or one of its nearest, $limit in all: by weight if $by_weight, and else by score.
WITH near AS (
    SELECT
        CASE WHEN source = $word THEN target ELSE source END AS word,
        CASE WHEN $by_weight THEN weight ELSE score END AS strength
    FROM edges
    WHERE source = $word OR target = $word
)

SELECT words.word, pages, community
FROM near RIGHT JOIN words ON words.word = near.word
WHERE words.word = $word OR strength IS NOT NULL
ORDER BY strength DESC NULLS FIRST, words.word
LIMIT $limit
