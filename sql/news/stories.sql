-- One row is an event:
--
--     importance = ln(1 + reach) · (1 + growth) / (1 + age)^1.5
--
-- Reach adds up the weights of its sources. Growth is the share of that which joined the first source in the last six hours.
-- Age is the days since its sources' mean time, as of the newest article whose time is known. A story with no known time is as old as
-- the oldest, and a month at least.
-- @materialize table
-- @access lookup
WITH aged AS (
    SELECT
        *,
        to_unixtime(max(last_seen) OVER ()) - to_unixtime(first_seen) AS seconds,
        row_number() OVER (PARTITION BY group_id ORDER BY first_seen, source) AS turn
    FROM {{ voices(cluster_members) }}
),

totals AS (
    SELECT
        group_id, sum(articles) AS articles, count(*) AS sources, min(first_seen) AS first_seen, max(last_seen) AS last_seen,
        sum(weight) / 1000.0 AS reach,
        1.0 * sum(CASE WHEN seconds < 6 * 3600 AND turn > 1 THEN weight ELSE 0 END) / greatest(sum(weight), 1) AS growth,
        sum(seconds) / 86400.0 / greatest(count(seconds), 1) AS age
    FROM aged
    GROUP BY group_id
),

dated AS (
    SELECT * EXCEPT (age), coalesce(age, CASE WHEN max(age) OVER () IS NULL THEN 0 ELSE greatest(max(age) OVER (), 30) END) AS age FROM totals
),

leads AS (
    SELECT group_id, first_value(url ORDER BY centrality DESC, id) AS url FROM cluster_members WHERE duplicate_of IS NULL GROUP BY group_id
)

SELECT
    story_id, title, articles, sources, first_seen, last_seen,
    round(ln(1 + reach) * (1 + growth) / power(1 + age, 1.5), 8) AS importance,
    leads.url
FROM story_ids
JOIN dated ON dated.group_id = story_ids.group_id
JOIN leads ON leads.group_id = story_ids.group_id
JOIN article_texts ON article_texts.url = leads.url
ORDER BY story_id
