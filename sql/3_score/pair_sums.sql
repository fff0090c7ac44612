-- One row is a word, with a bag of what it shares with each later word. It has the counts of `2_graph/pair_sums.sql`, and
--
--     passages           the passages that use both words
--     passage_evidence   over those passages, the one word's amount times the other's
--     page_evidence      the same over the pages that have both as keywords
--     link_evidence      over links, the one word's `page_evidence` at one end times the other's `link_evidence`
--
-- @materialize view
SELECT source, bag, pairs FROM bag_products('passage_bags', 'page_bags', 'vocabulary')
