-- One row is a word, with a bag of what it shares with each later word in `units`.
-- For pages and links, that is one row of the sparse product Kᵀ(I + A + Aᵀ)K.
SELECT source, bag, bag_words(bag) AS pairs FROM bag_products('units', 'vocabulary')
