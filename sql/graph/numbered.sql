-- One row is a keyword of $min_pages pages or more. Ids follow the words' order, so a smaller id means `source`.
SELECT CAST(row_number() OVER (ORDER BY word) AS BIGINT) AS id, word, pages FROM keyword_pages WHERE pages >= $min_pages
