-- One row is a picture's URL, by its key, with the digest and the URL of the file that it leads to after its redirects.
WITH responses AS (
    SELECT
        url, url_key(url) AS key, url_key(redirect_to) AS next_key, CASE WHEN status < 300 THEN content_digest END AS digest,
        row_number() OVER (PARTITION BY url_key(url) ORDER BY fetch_time DESC) AS place
    FROM images
    WHERE error IS NULL AND (status BETWEEN 200 AND 299 OR status IN (404, 410) OR url_key(redirect_to) <> url_key(url))
),

latest AS (
    SELECT url, key, next_key, digest FROM responses WHERE place = 1
),
hops AS (
    SELECT key AS source, next_key AS target FROM latest WHERE next_key IS NOT NULL
)
SELECT own.key, ends.digest, ends.url AS image_url
FROM latest own
LEFT JOIN {{ eight_hops(hops) }} chains ON source = own.key
JOIN latest ends ON ends.key = coalesce(target, own.key)
WHERE ends.digest IS NOT NULL
