-- One row is a page without a date of its own, with the one that a feed gave it by $as_of.
-- Where three items or more lead to one page, that is a login or a consent form.
WITH dated AS (
    SELECT url, fetch_time, CAST(coalesce(header(headers, 'published'), header(headers, 'updated')) AS BIGINT) AS micros
    FROM stored_items
    WHERE header(headers, 'has-page') IS NOT NULL AND CAST(fetch_time AS BIGINT) <= $as_of
)

SELECT fetch_id, arrow_cast(min(micros), 'Timestamp(µs, "UTC")') AS feed_date
FROM dated
JOIN targets ON targets.key = url_key(dated.url)
JOIN newest ON newest.url = targets.url
WHERE newest.published IS NULL AND micros <= CAST(dated.fetch_time AS BIGINT)
GROUP BY fetch_id
HAVING count(DISTINCT dated.url) < 3
