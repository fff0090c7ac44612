-- One row is a word, with a bag of what it shares with each later word: as `pair_sums`, but in passages alone.
-- @materialize view
SELECT source, bag, pairs FROM bag_products('passage_bags', 'vocabulary')
