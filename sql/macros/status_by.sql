-- One row is a URL: its latest fetch, why it is no document, and what it duplicates, going by these near duplicates.
-- A near duplicate of a near duplicate leads to the original. Past eight steps it has drifted, and is an original itself.
-- @takes near_duplicates
WITH hops AS (
    SELECT url AS source, like_url AS target FROM $near_duplicates
),
originals AS (
    SELECT chains.* FROM {{ eight_hops(hops) }} chains LEFT ANTI JOIN hops ON hops.source = chains.target
)
SELECT latest_fetches.url, key, fetch_id, problem, nullif(coalesce(target, kept_url), latest_fetches.url) AS duplicate_of
FROM latest_fetches
LEFT JOIN exact_duplicates ON exact_duplicates.url = latest_fetches.url
LEFT JOIN originals ON source = kept_url
