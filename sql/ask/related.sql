-- One row is one of an asked word's $limit best neighbours. `spelling` is the word as the graph has it.
WITH touching AS (
    SELECT source AS spelling, target AS related, score FROM edges WHERE source IN (SELECT spelling FROM asked)
    UNION ALL
    SELECT target, source, score FROM edges WHERE target IN (SELECT spelling FROM asked)
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY spelling ORDER BY score DESC, related) AS rank FROM touching
)

SELECT asked.word, CAST(rank AS BIGINT) AS rank, related, score
FROM asked JOIN ranked ON ranked.spelling = asked.spelling
WHERE rank <= $limit
ORDER BY asked.place, rank
