-- One row is a page with its bag: its own words count for `pages`, and its neighbours' words for `links`.
WITH own AS (
    SELECT page, array_agg(word) AS words FROM page_words GROUP BY page
),

lent AS (
    SELECT page, make_bag(words, 0, 1) AS bag FROM own
),

parts AS (
    SELECT page, make_bag(words, 1, 0) AS bag FROM own
    UNION ALL
    SELECT neighbours.page, bag FROM lent JOIN neighbours ON neighbours.other = lent.page
)

SELECT page, sum_bags(bag) AS bag FROM parts GROUP BY page
