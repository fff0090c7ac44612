-- One row is a keyword with the number of its pages.
SELECT keyword AS word, count(*) AS pages FROM page_keywords GROUP BY keyword
