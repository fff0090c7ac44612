-- One row is a page with its bag of counts: its own words are in `pages`, and the words of linked pages in `links`.
WITH lent AS (
    SELECT page, make_bag(words, 1, 'links') AS bag FROM page_words
),

parts AS (
    SELECT page, make_bag(words, 1, 'pages') AS bag FROM page_words
    UNION ALL
    SELECT link_ends.page, bag FROM lent JOIN link_ends ON link_ends.other = lent.page
)

SELECT CAST(page AS BIGINT) AS unit, sum_bags(bag) AS bag FROM parts GROUP BY page
