-- One row is a part of a page's bag: its own, or that of the other end of one of its links, with the link's evidence.
-- They are sorted once, so that each range of pages then reads only its own.
WITH packed AS (
    SELECT page, pack_bag(bag) AS packed, bag_size(bag) AS items FROM own_bags
)

SELECT page, packed, items, CAST(NULL AS DOUBLE) AS evidence FROM packed
UNION ALL
SELECT link_evidence.page, packed, items, evidence FROM packed JOIN link_evidence ON other = packed.page
ORDER BY page
