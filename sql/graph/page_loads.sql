-- One row is a page with the bytes of the bags that are added up for it: its own, and one for each end of a link.
SELECT page AS id, count(*) * $bytes_per_bag AS bytes
FROM (SELECT page FROM corpus UNION ALL SELECT page FROM link_ends)
GROUP BY page
