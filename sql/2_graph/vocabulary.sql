-- One row is a word of the graph: a keyword of $min_pages pages or more.
SELECT * FROM word_ids WHERE pages >= $min_pages
