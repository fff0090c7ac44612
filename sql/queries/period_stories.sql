-- One row is a story as `period_articles` alone have it. If its lead is not among them, the earliest of them leads.
-- How fresh it is does not count:
--
--     importance = ln(1 + reach) · ln(1 + articles)
WITH members AS (
    SELECT story_id AS group_id, source, appeared, duplicate_of FROM period_articles
),

totals AS (
    SELECT group_id, sum(articles) AS articles, count(*) AS sources, max(last_seen) AS last_seen, sum(weight) / 1000.0 AS reach
    FROM {{ voices(members) }}
    GROUP BY group_id
),

leads AS (
    SELECT own.story_id, own.title, own.url
    FROM stories JOIN period_articles own ON own.story_id = stories.story_id
    QUALIFY row_number() OVER (PARTITION BY own.story_id ORDER BY own.url = stories.url DESC, published_by NULLS LAST, own.url) = 1
)

SELECT story_id, title, articles, sources, last_seen, round(ln(1 + reach) * ln(1 + articles), 8) AS importance, url
FROM totals JOIN leads ON story_id = group_id
