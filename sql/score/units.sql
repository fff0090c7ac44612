-- One row is a page or a passage with its bag. Pages keep their ids, and passages get ids below 0.
SELECT unit, sum_bags(bag) AS bag
FROM (SELECT * FROM page_bags UNION ALL SELECT * FROM page_evidence)
GROUP BY unit
UNION ALL
SELECT -CAST(row_number() OVER () AS BIGINT), bag FROM passages
