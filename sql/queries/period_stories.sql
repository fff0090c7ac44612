-- One row is a story as `period_articles` alone have it. How fresh it is does not count:
--
--     importance = ln(1 + reach) · ln(1 + articles)
WITH members AS (
    SELECT story_id AS group_id, source, appeared, duplicate_of FROM period_articles
),

totals AS (
    SELECT group_id, sum(articles) AS articles, count(*) AS sources, max(last_seen) AS last_seen, sum(weight) / 1000.0 AS reach
    FROM {{ voices(members) }}
    GROUP BY group_id
)

SELECT
    story_id, title, totals.articles, totals.sources, totals.last_seen,
    round(ln(1 + reach) * ln(1 + totals.articles), 8) AS importance, url
FROM totals JOIN stories ON story_id = group_id
