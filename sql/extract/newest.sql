-- One row is a URL, with the reading that stands for it: the newest, but a whole body before a cut one.
WITH ranked AS (
    SELECT
        url, key, crawl, fetch_time, problem, redirect_to, redirect_key, canonical_key, published, text_digest,
        signature,
        row_number() OVER (PARTITION BY key ORDER BY complete DESC, fetch_time DESC, crawl DESC) AS place
    FROM readings
)

SELECT * EXCEPT (place) FROM ranked WHERE place = 1
