-- One row is an event:
--
--     importance = ln(1 + reach) · (1 + growth) / (1 + age)^1.5
--
-- Reach adds up the weights of its sources. One that has only copies or pages that may be old counts a quarter, and so does
-- each but the heaviest of one registered domain. Growth is the share of that which joined the first source in the last six
-- hours. Age is the days since its sources' mean time. All are as of the newest article whose time is known.
-- @materialize table
-- @access lookup
WITH voices AS (
    SELECT
        group_id, cluster_members.source, count(*) AS articles, min(time) AS first_seen, max(time) AS last_seen,
        max(CASE WHEN doubts.url IS NULL THEN time END) AS last_known,
        coalesce(max(weight), 1) * CASE WHEN bool_or(duplicate_of IS NULL AND doubts.url IS NULL) THEN 1.0 ELSE 0.25 END AS weight
    FROM (SELECT url FROM article_texts WHERE may_be_old) doubts
    RIGHT JOIN (weights RIGHT JOIN cluster_members ON weights.source = cluster_members.source) ON doubts.url = cluster_members.url
    GROUP BY group_id, cluster_members.source
),

independent AS (
    SELECT
        * EXCEPT (weight),
        weight * CASE
            WHEN row_number() OVER (PARTITION BY group_id, domain_of(source) ORDER BY weight DESC, first_seen, source) = 1 THEN 1.0
            ELSE 0.25
        END AS weight
    FROM voices
),

aged AS (
    -- In whole numbers, sums do not depend on their order.
    SELECT
        group_id, articles, first_seen, last_seen, CAST(round(1000 * weight) AS BIGINT) AS weight,
        CASE WHEN first_seen IS NOT NULL THEN
            greatest(to_unixtime(coalesce(max(last_known) OVER (), max(last_seen) OVER ())) - to_unixtime(first_seen), 0)
        END AS seconds,
        row_number() OVER (PARTITION BY group_id ORDER BY first_seen, source) AS turn
    FROM independent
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
    SELECT group_id, first_value(url ORDER BY centrality DESC, id) AS url FROM cluster_members WHERE duplicate_of IS NULL GROUP BY group_id
)

SELECT
    story_id, title, articles, sources, first_seen, last_seen,
    round(ln(1 + reach) * (1 + growth) / power(1 + age, 1.5), 8) AS importance,
    leads.url
FROM story_ids
JOIN totals ON totals.group_id = story_ids.group_id
JOIN leads ON leads.group_id = story_ids.group_id
JOIN article_texts ON article_texts.url = leads.url
ORDER BY story_id
