-- One row is an item of a feed, as the feed first had it.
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
    {{ not_after(published, fetch_time) }} AS published, {{ not_after(updated, fetch_time) }} AS updated,
    page['picture'] AS picture, page['language'] AS language, page['text'] AS text,
    {{ item_precision(headers) }} AS precision, header(headers, 'is-fresh') IS NOT NULL AS is_fresh
FROM parsed
