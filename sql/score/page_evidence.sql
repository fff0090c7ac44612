-- One row is a page from $first to $last with its bag of evidence: its fresh keywords and those of linked pages.
-- A link counts 1 / √(degree · degree), so a hub's links count for little.
WITH ends AS (
    SELECT page, other, CASE WHEN $with_hub_damping THEN count(*) OVER (PARTITION BY page) ELSE 1 END AS degree
    FROM link_ends
    WHERE page BETWEEN $first AND $last
),

parts AS (
    SELECT page, make_bag(words, amount, 'page_evidence') AS bag FROM fresh_words WHERE page BETWEEN $first AND $last
    UNION ALL
    SELECT ends.page, make_bag(words, amount / sqrt(ends.degree * fresh_words.degree), 'link_evidence')
    FROM ends JOIN fresh_words ON ends.other = fresh_words.page
)

SELECT page, sum_bags(bag) AS bag FROM parts GROUP BY page
