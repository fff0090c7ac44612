-- One row is a page without a date of its own, with the one that a feed gave it by $as_of.
-- @materialize internal
WITH dated AS (
    SELECT url, fetch_time, CAST(coalesce(header(headers, 'published'), header(headers, 'updated')) AS BIGINT) AS micros
    FROM stored_items
    WHERE header(headers, 'has-page') IS NOT NULL AND CAST(fetch_time AS BIGINT) <= $as_of
)

SELECT fetch_id, arrow_cast(min(micros), 'Timestamp(µs, "UTC")') AS feed_date
FROM dated
JOIN link_targets ON link_targets.key = url_key(dated.url)
JOIN latest_fetches ON latest_fetches.url = link_targets.url
WHERE latest_fetches.published IS NULL AND micros <= CAST(dated.fetch_time AS BIGINT)
GROUP BY fetch_id
HAVING NOT {{ is_login_form(count(DISTINCT dated.url)) }}
