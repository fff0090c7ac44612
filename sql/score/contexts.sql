-- One row is two words, the first from $first to $last, that share passages clearly more often than by chance.
-- A word's rows are the company that it keeps.
WITH sums AS (
    SELECT word, sum_products(bag, word) AS bag
    FROM units JOIN members ON members.unit = units.unit
    WHERE word BETWEEN $first AND $last AND members.unit < 0
    GROUP BY word
),

items AS (
    SELECT sums.word, unnest(bag_items(without_evidence(bag, others), $min_passages)) AS item
    FROM overlaps RIGHT JOIN sums ON sums.word = overlaps.word
),

known AS (
    SELECT margins.id, in_passages FROM vocabulary JOIN margins ON margins.id = vocabulary.id
),

pairs AS (
    SELECT word, t.id AS context, log_likelihood(item['passage_evidence'], s.in_passages * t.in_passages) AS surprise
    FROM known t JOIN (known s JOIN items ON items.word = s.id) ON item['word'] = t.id
)

SELECT word, context, CAST(ln(1 + surprise) AS FLOAT) AS strength FROM pairs WHERE surprise > 1
