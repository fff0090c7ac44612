-- One row is a document, with the one that is kept of those that have its text or are its canonical.
-- `precedence` says which to keep: the canonical, then the earliest published, then the smallest URL.
WITH readable AS (
    SELECT url, published, canonical_key, coalesce(text_digest, url) AS content FROM newest WHERE problem IS NULL
),

one_step AS (
    SELECT page.url, canonical.url AS canonical_url
    FROM readable page
    JOIN targets ON targets.key = page.canonical_key
    JOIN readable canonical ON canonical.url = targets.url
),

two_steps AS (
    SELECT a.url, coalesce(b.canonical_url, a.canonical_url) AS canonical_url
    FROM one_step a LEFT JOIN one_step b ON b.url = a.canonical_url
),

-- A canonical may name another. Two pages that name each other each end at themselves.
ends AS (
    SELECT a.url, coalesce(b.canonical_url, a.canonical_url) AS canonical_url
    FROM two_steps a LEFT JOIN two_steps b ON b.url = a.canonical_url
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
