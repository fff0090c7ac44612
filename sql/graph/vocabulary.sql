-- One row is a word of the graph. Ids follow the words' order, so a smaller id means `source`.
-- `link_ends` is how many links start or end at its pages.
WITH degrees AS (
    SELECT page, count(*) AS degree FROM neighbours GROUP BY page
),

counted AS (
    SELECT keyword AS word, count(*) AS pages, coalesce(sum(degree), 0) AS link_ends
    FROM page_keywords LEFT JOIN degrees ON degrees.page = page_keywords.page
    GROUP BY keyword
    HAVING count(*) >= $min_pages
)

SELECT CAST(row_number() OVER (ORDER BY word) AS BIGINT) AS id, word, pages, link_ends FROM counted
