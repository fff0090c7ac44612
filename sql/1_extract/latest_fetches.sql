-- One row is a URL, with the fetch that counts: the newest, but a whole page before a later one that was cut,
-- or that was a placeholder such as a sign-in form.
-- Fetches after $as_of, in microseconds, do not count.
WITH marked AS (
    SELECT
        url, key, fetch_id, fetch_time, complete, problem, redirect_to, redirect_key, canonical_key, published,
        text_digest, signature, has_links, coalesce(problem = 'not found' OR (problem = 'redirects' AND complete), false) AS is_gone
    FROM parsed_pages
    WHERE CAST(fetch_time AS BIGINT) <= $as_of
),

dated AS (
    SELECT *, max(CASE WHEN is_gone THEN fetch_time END) OVER (PARTITION BY key) AS last_gone FROM marked
),

-- An archive may have several fetches in one second, and a WET record has its WARC record's time.
ranked AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY key
            ORDER BY complete AND NOT is_gone DESC, fetch_time DESC, has_links DESC NULLS LAST, text_digest, url, fetch_id
        ) AS place
    FROM dated
    WHERE last_gone IS NULL OR fetch_time >= last_gone
)

SELECT * EXCEPT (place, complete, has_links, is_gone, last_gone) FROM ranked WHERE place = 1
