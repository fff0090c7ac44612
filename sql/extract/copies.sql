-- One row is a document, with the one that is kept of those that have its text or are its canonical.
-- `precedence` says which to keep: the canonical, then the earliest published, then the smallest URL.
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

ranked AS (
    SELECT
        grouped.url, content,
        row_number() OVER (ORDER BY named_canonical.url IS NULL, published NULLS LAST, grouped.url) AS precedence
    FROM grouped LEFT JOIN named_canonical ON named_canonical.url = grouped.url
)

SELECT url, precedence, first_value(url) OVER (PARTITION BY content ORDER BY precedence) AS kept_url FROM ranked
