-- One row is a word, with a bag of what it shares with each later word. Over the pages that have the word, it adds up:
--
--     pages   1 if the later word is a keyword of that page too
--     links   the page's links, in either direction, whose other end has the later word
--
-- This is the join of `sql/edges.sql`, done as one row of the sparse product Kᵀ(I + A + Aᵀ)K.
-- K says which page has which keyword, and A which page links to which.
-- @materialize view
SELECT source, bag, pairs FROM bag_products('page_bags', 'vocabulary')
