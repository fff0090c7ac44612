-- One row is a URL: which reading stands for it, why it is no document, and what it duplicates.
-- Documents with the same text are one group, and a page joins the group of its stored canonical.
-- A group keeps the canonical, then the earliest published, then the smallest URL.
WITH readable AS (
    SELECT url, published, canonical_key, coalesce(text_digest, url) AS content FROM newest WHERE problem IS NULL
),

grouped AS (
    SELECT
        page.url, page.published, canonical.url AS canonical_url,
        coalesce(canonical.content, page.content) AS content
    FROM readable page
    LEFT JOIN targets ON targets.key = page.canonical_key
    LEFT JOIN readable canonical ON canonical.url = targets.url
),

named_canonical AS (
    SELECT DISTINCT canonical_url AS url FROM grouped
),

kept AS (
    SELECT
        grouped.url,
        first_value(grouped.url) OVER (
            PARTITION BY content
            ORDER BY named_canonical.url IS NULL, published NULLS LAST, grouped.url
        ) AS kept_url
    FROM grouped LEFT JOIN named_canonical ON named_canonical.url = grouped.url
)

SELECT newest.url, key, crawl, fetch_time, problem, nullif(kept_url, newest.url) AS duplicate_of
FROM newest LEFT JOIN kept ON kept.url = newest.url
