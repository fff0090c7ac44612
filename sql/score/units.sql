-- One row is a page with its counts and its evidence in one bag.
SELECT page, sum_bags(bag) AS bag
FROM (SELECT * FROM page_bags UNION ALL SELECT * FROM page_evidence)
GROUP BY page
