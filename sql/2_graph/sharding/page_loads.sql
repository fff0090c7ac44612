-- One row is a page with the bytes of the bags that are added up for it.
SELECT page AS id, 12 * sum(items) AS bytes FROM bag_parts GROUP BY page
