-- One row is a bag of evidence for a page from $first to $last: its fresh keywords, or those of a linked page.
-- A link counts 1 / √(degree · degree), so a hub's links count for little.
-- @materialize view
WITH ends AS (
    SELECT page, other, CASE WHEN $with_hub_damping THEN count(*) OVER (PARTITION BY page) ELSE 1 END AS degree
    FROM link_ends
    WHERE page BETWEEN $first AND $last
)

SELECT page, make_bag(words, amount, 'page_evidence') AS bag FROM fresh_words WHERE page BETWEEN $first AND $last
UNION ALL
SELECT ends.page, make_bag(words, amount / sqrt(ends.degree * fresh_words.degree), 'link_evidence')
FROM ends JOIN fresh_words ON ends.other = fresh_words.page
