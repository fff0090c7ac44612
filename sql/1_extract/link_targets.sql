-- One row is a stored URL, by its key, with the URL that a link to it ends up at.
-- A loop of redirects, or too long a chain, leads to where it began.
-- @materialize internal
-- @stored_as targets
WITH ends AS (
    SELECT chains.* FROM {{ eight_hops(redirects) }} chains LEFT ANTI JOIN redirects ON redirects.source = chains.target
),
-- An imported site has no server to turn `guide/` into `guide/index.html`.
folders AS (
    SELECT regexp_replace(key, 'index\.html?$', '') AS key, url
    FROM latest_responses
    WHERE (key LIKE '%/index.html' OR key LIKE '%/index.htm') AND redirect_key IS NULL
)

SELECT latest_responses.key, coalesce(target, latest_responses.url) AS url
FROM latest_responses LEFT JOIN ends ON source = latest_responses.url
UNION ALL
SELECT folders.key, min(folders.url)
FROM folders LEFT ANTI JOIN latest_responses ON latest_responses.key = folders.key
GROUP BY folders.key
