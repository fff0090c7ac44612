-- One row is a URL: which reading stands for it, why it is no document, and what it duplicates.
-- A near copy of a near copy leads to the original. Past eight steps it has drifted, and is an original itself.
WITH two_steps AS (
    SELECT a.url, coalesce(b.like_url, a.like_url) AS like_url
    FROM near_copies a LEFT JOIN near_copies b ON b.url = a.like_url
),

four_steps AS (
    SELECT a.url, coalesce(b.like_url, a.like_url) AS like_url FROM two_steps a LEFT JOIN two_steps b ON b.url = a.like_url
),

eight_steps AS (
    SELECT a.url, coalesce(b.like_url, a.like_url) AS like_url
    FROM four_steps a LEFT JOIN four_steps b ON b.url = a.like_url
),

originals AS (
    SELECT a.url, a.like_url FROM eight_steps a LEFT ANTI JOIN near_copies b ON b.url = a.like_url
)

SELECT newest.url, key, fetch_id, problem, nullif(coalesce(like_url, kept_url), newest.url) AS duplicate_of
FROM newest
LEFT JOIN copies ON copies.url = newest.url
LEFT JOIN originals ON originals.url = kept_url
