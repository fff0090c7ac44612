-- One row is a fetch that says what is at its URL: a page, a redirect, or nothing any more.
-- A challenge, or a redirect to another spelling of the same URL, says nothing yet.
-- @materialize view
SELECT
    *,
    hash_of(concat_ws(' ', crawl, CAST(CAST(fetch_time AS BIGINT) AS TEXT), url, content_digest)) AS fetch_id,
    url_key(url) AS key,
    error IS NULL AS complete
FROM pages
WHERE CASE
    WHEN redirect_to IS NOT NULL THEN url_key(redirect_to) <> url_key(url)
    ELSE (status BETWEEN 200 AND 299 OR status IN (404, 410)) AND (error IS DISTINCT FROM 'a challenge or error page')
END
