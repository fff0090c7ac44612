-- One row is a document, with the one that is kept of those that have its text or are its canonical.
-- `precedence` says which to keep: the canonical, then the earliest published, then the smallest URL.
WITH readable AS (
    SELECT url, published, canonical_key, coalesce(text_digest, url) AS content FROM latest_fetches WHERE problem IS NULL
),

hops AS (
    SELECT page.url AS source, canonical.url AS target
    FROM readable page
    JOIN link_targets ON link_targets.key = page.canonical_key
    JOIN readable canonical ON canonical.url = link_targets.url
),
-- A canonical may name another. Two pages that name each other each end at themselves.
ends AS (
    SELECT source AS url, target AS canonical_url FROM {{ four_hops(hops) }}
),
named_canonical AS (
    SELECT DISTINCT canonical_url AS url FROM ends
),

ranked AS (
    SELECT
        page.url, coalesce(canonical.content, page.content) AS content,
        row_number() OVER (ORDER BY named_canonical.url IS NULL, page.published NULLS LAST, page.url) AS precedence
    FROM readable page
    LEFT JOIN ends ON ends.url = page.url
    LEFT JOIN readable canonical ON canonical.url = ends.canonical_url
    LEFT JOIN named_canonical ON named_canonical.url = page.url
)

SELECT url, precedence, first_value(url) OVER (PARTITION BY content ORDER BY precedence) AS kept_url FROM ranked
