-- One row is a page with its counts and its evidence in one bag.
-- @reads page_loads
-- @rust src/stages/graph/page_ranges.rs
SELECT page, sum_bags(bag) AS bag
FROM (SELECT * FROM page_counts UNION ALL SELECT * FROM page_evidence)
GROUP BY page
