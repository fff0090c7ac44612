-- One row is a keyword of $min_pages pages or more. Ids follow the words' order, so a smaller id means `source`.
WITH counted AS (
    SELECT keyword AS word, count(*) AS pages FROM page_keywords GROUP BY keyword HAVING count(*) >= $min_pages
)

SELECT CAST(row_number() OVER (ORDER BY word) AS BIGINT) AS id, word, pages FROM counted
