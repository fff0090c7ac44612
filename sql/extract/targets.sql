-- One row is a stored URL, with the URL that a link to it ends up at.
-- Each step doubles the hops, up to the eight that the crawler follows. A loop leads to where it began.
WITH one_hop AS (
    SELECT key, redirect_key AS next_key, redirect_to AS next_url FROM newest WHERE redirect_key IS NOT NULL
),

two_hops AS (
    SELECT a.key, coalesce(b.next_key, a.next_key) AS next_key, coalesce(b.next_url, a.next_url) AS next_url
    FROM one_hop a LEFT JOIN one_hop b ON b.key = a.next_key
),

four_hops AS (
    SELECT a.key, coalesce(b.next_key, a.next_key) AS next_key, coalesce(b.next_url, a.next_url) AS next_url
    FROM two_hops a LEFT JOIN two_hops b ON b.key = a.next_key
),

eight_hops AS (
    SELECT a.key, coalesce(b.next_key, a.next_key) AS next_key, coalesce(b.next_url, a.next_url) AS next_url
    FROM four_hops a LEFT JOIN four_hops b ON b.key = a.next_key
),

ends AS (
    SELECT hops.key, coalesce(stored.url, hops.next_url) AS url
    FROM eight_hops hops LEFT JOIN newest stored ON stored.key = hops.next_key
    WHERE stored.redirect_key IS NULL
),

-- An imported site has no server to turn `guide/` into `guide/index.html`.
folders AS (
    SELECT regexp_replace(key, 'index\.html?$', '') AS key, url
    FROM newest
    WHERE (key LIKE '%/index.html' OR key LIKE '%/index.htm') AND redirect_key IS NULL
)

SELECT newest.key, coalesce(ends.url, newest.url) AS url
FROM newest LEFT JOIN ends ON ends.key = newest.key
UNION ALL
SELECT folders.key, min(folders.url)
FROM folders LEFT ANTI JOIN newest ON newest.key = folders.key
GROUP BY folders.key
