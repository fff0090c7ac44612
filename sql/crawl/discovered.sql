-- One row is a URL that a stored fetch points to, nearest to the seeds first.
-- Imported pages have no depth, and their links are not followed.
WITH pointers AS (
    SELECT unnest(outlinks) AS url, depth + 1 AS depth FROM pages WHERE depth IS NOT NULL
    UNION ALL
    SELECT redirect_to, depth FROM pages WHERE redirect_to IS NOT NULL
)

SELECT url, min(depth) AS depth FROM pointers GROUP BY url ORDER BY depth, url
