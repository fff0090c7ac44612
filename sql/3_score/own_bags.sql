-- One row is a page with a bag: each of its keywords is 1 in `pages`, and each fresh one has its amount in `page_evidence`.
-- @plan as_written
SELECT page_words.page, add_bags(make_bag(page_words.words, 1, 'pages'), make_bag(fresh_words.words, amount, 'page_evidence')) AS bag
FROM fresh_words JOIN page_words ON page_words.page = fresh_words.page
