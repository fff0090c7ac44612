-- One row is a picture's URL, by its key, with the digest of the file that it leads to within four redirects.
WITH answers AS (
    SELECT
        url_key(url) AS key, url_key(redirect_to) AS next_key, CASE WHEN status < 300 THEN content_digest END AS digest,
        row_number() OVER (PARTITION BY url_key(url) ORDER BY fetch_time DESC) AS place
    FROM images
    WHERE error IS NULL AND (status BETWEEN 200 AND 299 OR status IN (404, 410) OR url_key(redirect_to) <> url_key(url))
),

one_hop AS (
    SELECT key, coalesce(next_key, key) AS end_key, digest FROM answers WHERE place = 1
),

two_hops AS (
    SELECT a.key, b.end_key FROM one_hop a JOIN one_hop b ON b.key = a.end_key
)

SELECT a.key, ends.digest
FROM two_hops a JOIN two_hops b ON b.key = a.end_key JOIN one_hop ends ON ends.key = b.end_key
WHERE ends.digest IS NOT NULL
