-- One row is a word from $first to $last, with its sums from all shards of the units added up.
WITH added AS (
    SELECT source, sum_bags(bag) AS bag FROM partial_sums WHERE source BETWEEN $first AND $last GROUP BY source
)

SELECT source, bag, bag_words(bag) AS pairs FROM added
