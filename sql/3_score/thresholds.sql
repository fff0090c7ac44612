-- The one row is two limits that follow the size of the corpus.
-- Pairs that only links join are dropped only if documents have five passages each. With fewer, as in a citation
-- network, links are much of the evidence. From 1,000 documents on, two words are each other's context only if they
-- share two passages; without similarity, never.
-- @sets min_together min_passages
SELECT
    CAST($must_meet AND count(*) >= 5 * $documents AS BIGINT) AS min_together,
    CASE WHEN NOT $with_similarity THEN 9223372036854775807 WHEN $documents < 1000 THEN 1 ELSE 2 END AS min_passages
FROM passage_bags
