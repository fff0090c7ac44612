-- One row is a page with a bag in which each of its keywords is 1 in `pages`.
SELECT page, make_bag(words, 1, 'pages') AS bag FROM page_words
