-- One row is an item of a feed, as the feed first had it. A date after that is none.
WITH parsed AS (
    SELECT
        url, host, fetch_time, headers, read_page(url, headers, body) AS page,
        arrow_cast(CAST(header(headers, 'published') AS BIGINT), 'Timestamp(µs, "UTC")') AS published,
        arrow_cast(CAST(header(headers, 'updated') AS BIGINT), 'Timestamp(µs, "UTC")') AS updated
    FROM stored_items
)

SELECT
    url, host, header(headers, 'source') AS source_url, header(headers, 'feed') AS feed, header(headers, 'id') AS id,
    header(headers, 'has-page') IS NOT NULL AS has_page, fetch_time AS first_seen,
    page['title'] AS title, page['author'] AS author,
    CASE WHEN published <= fetch_time THEN published END AS published,
    CASE WHEN updated <= fetch_time THEN updated END AS updated,
    page['picture'] AS picture, page['language'] AS language, page['text'] AS text
FROM parsed
