-- One row is two words that share passages clearly more often than by chance, the earlier word first.
-- A word's rows are the company that it keeps.
-- In this order each word meets its partners by their ids, and a block's vectors stay in the processor's cache.
-- @plan streaming
-- @rust src/stages/graph/product.rs
WITH items AS (
    SELECT source, unnest(bag_items(bag, $min_passages)) AS item FROM passage_sums
),

pairs AS (
    SELECT
        source AS word, t.id AS context,
        log_likelihood(item['passage_evidence'], s.in_passages * t.in_passages) AS surprise
    FROM marginals t JOIN (marginals s JOIN items ON source = s.id) ON item['word'] = t.id
)

SELECT pairs.word, context, CAST(ln(1 + surprise) AS FLOAT) AS strength
FROM phrase_overlaps RIGHT ANTI JOIN pairs ON pairs.word = phrase_overlaps.word AND context = other
WHERE surprise > 1
ORDER BY pairs.word / 1024, context, pairs.word
