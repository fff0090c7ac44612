-- One row is a word from $first to $last, with a bag of what it shares with each later word.
-- For pages and links, that is one row of the sparse product Kᵀ(I + A + Aᵀ)K.
SELECT word AS source, sum_products(bag, word) AS bag
FROM units JOIN members ON members.unit = units.unit
WHERE word BETWEEN $first AND $last
GROUP BY word
