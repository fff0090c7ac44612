-- One row is a pair of words with its exact counts, for the source words from $first to $last.
-- A word's counts are the sum of its pages' bags: one row of the sparse product Kᵀ(I + A + Aᵀ)K.
WITH sums AS (
    SELECT word AS source, sum_bags(bag_above(bag, word)) AS bag
    FROM bags JOIN page_words ON page_words.page = bags.page
    WHERE word BETWEEN $first AND $last
    GROUP BY word
),

items AS (
    SELECT source, unnest(bag_items(bag)) AS item FROM sums
)

SELECT source, item['word'] AS target, item['pages'] AS page_count, item['links'] AS link_count
FROM items
WHERE item['pages'] + item['links'] >= $min_count
