-- One row is a page from $first to $last with a bag of counts. Each of its own keywords is 1 in `pages`.
-- In `links`, a word has the number of the page's links, in either direction, whose other end has it as a keyword.
-- @materialize view
WITH ends AS (
    SELECT page, other FROM link_ends WHERE page BETWEEN $first AND $last
),

lent AS (
    SELECT page_words.page, make_bag(words, 1, 'links') AS bag
    FROM (SELECT DISTINCT other FROM ends) linked JOIN page_words ON page_words.page = linked.other
),

parts AS (
    SELECT page, make_bag(words, 1, 'pages') AS bag FROM page_words WHERE page BETWEEN $first AND $last
    UNION ALL
    SELECT ends.page, bag FROM lent JOIN ends ON ends.other = lent.page
)

SELECT page, sum_bags(bag) AS bag FROM parts GROUP BY page
