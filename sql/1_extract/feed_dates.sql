-- One row is a page without a date of its own, with the one that a feed gave it by $as_of.
-- @materialize internal
WITH dated AS (
    SELECT
        url, arrow_cast(fetch_time, 'Timestamp(µs, "UTC")') AS seen,
        {{ item_date(headers) }} AS given
    FROM stored_items
    WHERE header(headers, 'has-page') IS NOT NULL AND CAST(fetch_time AS BIGINT) <= $as_of
)

SELECT fetch_id, min({{ not_after(given, seen) }}) AS feed_date
FROM dated
JOIN link_targets ON link_targets.key = url_key(dated.url)
JOIN latest_fetches ON latest_fetches.url = link_targets.url
WHERE latest_fetches.published IS NULL AND {{ not_after(given, seen) }} IS NOT NULL
GROUP BY fetch_id
HAVING NOT {{ is_login_form(count(DISTINCT dated.url)) }}
