-- One row is a URL, with the fetch that counts: the newest, but a whole page before a later one that was cut,
-- or that was a placeholder such as a sign-in form.
-- Fetches after $as_of, in microseconds, do not count. Only the URLs that have several are ranked.
-- @plan as_written
WITH marked AS (
    SELECT
        url, key, fetch_id, fetch_time, complete, problem, redirect_to, redirect_key, canonical_key, published, precision,
        text_digest, signature, has_links, coalesce(problem = 'not found' OR (problem = 'redirects' AND complete), false) AS is_gone
    FROM parsed_pages
    WHERE CAST(fetch_time AS BIGINT) <= $as_of AND NOT is_item
),

contested AS (
    SELECT key AS own_key, max(CASE WHEN is_gone THEN fetch_time END) AS last_gone FROM marked GROUP BY key HAVING count(*) > 1
),

-- An archive may have several fetches in one second, and a WET record has its WARC record's time.
ranked AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY key
            ORDER BY complete AND NOT is_gone DESC, fetch_time DESC, has_links DESC NULLS LAST, text_digest, url, fetch_id
        ) AS place
    FROM contested JOIN marked ON key = own_key
    WHERE last_gone IS NULL OR fetch_time >= last_gone
)

SELECT * EXCEPT (place, complete, has_links, is_gone, own_key, last_gone) FROM ranked WHERE place = 1
UNION ALL
SELECT * EXCEPT (complete, has_links, is_gone) FROM contested RIGHT ANTI JOIN marked ON key = own_key
