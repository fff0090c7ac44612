-- One row is an item of a feed, as the feed first had it.
WITH parsed AS (
    SELECT url, host, fetch_time, headers, read_page(url, headers, body) AS page FROM stored_items
)

SELECT
    url, host, header(headers, 'source') AS source, header(headers, 'feed') AS feed, header(headers, 'id') AS id,
    header(headers, 'has-page') IS NOT NULL AS has_page, fetch_time AS first_seen,
    page['title'] AS title, page['author'] AS author,
    CASE WHEN page['published'] <= fetch_time THEN page['published'] END AS published,
    page['picture'] AS picture, page['text'] AS text
FROM parsed
