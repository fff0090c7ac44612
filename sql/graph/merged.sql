-- One row is a word with its partial sums added up, as `sums.sql` gives it for units that are not in shards.
WITH added AS (
    SELECT source, sum_packed(parts) AS bag FROM gathered
)

SELECT source, bag, bag_words(bag) AS pairs FROM added
