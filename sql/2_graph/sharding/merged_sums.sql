-- One row is a word with its partial sums added up, as `pair_sums` gives it for bags that are not in shards.
WITH added AS (
    SELECT source, sum_packed(parts) AS bag FROM gathered_sums
)

SELECT source, bag, bag_words(bag) AS pairs FROM added
