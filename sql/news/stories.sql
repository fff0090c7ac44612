-- One row is an event:
--
--     importance = ln(1 + reach) · (1 + growth) / (1 + age)^1.5
--
-- Reach adds up the weights of its sources, of which one that only ran a copy counts a quarter. Growth is the share of
-- that which joined the first source in the last six hours. Age is the days since its sources' mean time.
-- All are as of the newest article.
WITH voices AS (
    SELECT
        group_id, placed.source, count(*) AS articles, min(time) AS first_seen, max(time) AS last_seen,
        coalesce(max(weight), 1) * CASE WHEN count(duplicate_of) < count(*) THEN 1.0 ELSE 0.25 END AS weight
    FROM weights RIGHT JOIN placed ON weights.source = placed.source
    GROUP BY group_id, placed.source
),

aged AS (
    -- In whole numbers, sums do not depend on their order.
    SELECT
        group_id, articles, first_seen, last_seen, CAST(round(1000 * weight) AS BIGINT) AS weight,
        to_unixtime(max(last_seen) OVER ()) - to_unixtime(first_seen) AS seconds,
        row_number() OVER (PARTITION BY group_id ORDER BY first_seen, source) AS turn
    FROM voices
),

totals AS (
    SELECT
        group_id, sum(articles) AS articles, count(*) AS sources, min(first_seen) AS first_seen, max(last_seen) AS last_seen,
        sum(weight) / 1000.0 AS reach,
        1.0 * sum(CASE WHEN seconds < 6 * 3600 AND turn > 1 THEN weight ELSE 0 END) / greatest(sum(weight), 1) AS growth,
        coalesce(sum(seconds) / 86400.0 / greatest(count(seconds), 1), 0) AS age
    FROM aged
    GROUP BY group_id
),

leads AS (
    SELECT group_id, first_value(url ORDER BY centrality DESC, id) AS url FROM placed WHERE duplicate_of IS NULL GROUP BY group_id
)

SELECT
    story_id, title, articles, sources, first_seen, last_seen,
    round(ln(1 + reach) * (1 + growth) / power(1 + age, 1.5), 8) AS importance,
    leads.url
FROM story_ids
JOIN totals ON totals.group_id = story_ids.group_id
JOIN leads ON leads.group_id = story_ids.group_id
JOIN reports ON reports.url = leads.url
ORDER BY story_id
