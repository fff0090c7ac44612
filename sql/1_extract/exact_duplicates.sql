-- One row is a document, with the one that is kept of those that have its text or are its canonical.
-- `precedence` says which to keep: the canonical, then the earliest published, then the smallest URL.
-- A day without a time counts as its end.
WITH readable AS (
    SELECT url, {{ date_end(published, precision) }} AS published, canonical_key, coalesce(text_digest, url) AS content
    FROM latest_fetches
    WHERE problem IS NULL
),

claims AS (
    SELECT
        page.url AS source, canonical.url AS target, page.content,
        regexp_replace(canonical.url, '(index\.\w+)?(\?.*)?$', '') AS folder, split_part(page.url, '?', 1) AS path
    FROM readable page
    JOIN link_targets ON link_targets.key = page.canonical_key
    JOIN readable canonical ON canonical.url = link_targets.url
),
-- A theme may give every page the home page as its canonical, or the first page of its folder.
misused AS (
    SELECT target
    FROM claims
    WHERE starts_with(path, folder) AND path NOT IN (folder, split_part(target, '?', 1))
    GROUP BY target, folder
    HAVING count(DISTINCT content) >= CASE WHEN folder ~ '^\w+://[^/]*/$' THEN 2 ELSE 3 END
),
hops AS (
    SELECT source, claims.target FROM misused RIGHT ANTI JOIN claims ON claims.target = misused.target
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
