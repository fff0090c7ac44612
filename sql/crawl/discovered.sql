-- One row is a URL that a stored fetch points to, nearest to the seeds first.
-- Imported pages have no depth, and their links are not followed.
WITH pointers AS (
    SELECT unnest(outlinks) AS target, depth + 1 AS steps FROM pages WHERE depth IS NOT NULL
    UNION ALL
    SELECT redirect_to, depth FROM pages WHERE redirect_to IS NOT NULL
)

SELECT target AS url, min(steps) AS depth FROM pointers GROUP BY target ORDER BY depth, url
