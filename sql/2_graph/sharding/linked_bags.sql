-- One row is a page from $first to $last, with the sum of its bag's parts.
WITH added AS (
    SELECT page, sum_bags(CASE WHEN evidence IS NULL THEN unpack_bag(packed) ELSE lend_bag(unpack_bag(packed), evidence) END) AS bag
    FROM bag_parts
    WHERE page BETWEEN $first AND $last
    GROUP BY page
)

SELECT page, bag, bag_margins(bag) AS margins FROM added
