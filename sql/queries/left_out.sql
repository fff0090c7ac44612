-- One row is a reason why stored URLs are no documents, with how many and one of them.
WITH unanswered AS (
    SELECT url, coalesce('HTTP ' || nullif(status, 200), error) AS reason,
        row_number() OVER (PARTITION BY url ORDER BY fetch_time DESC) AS place
    FROM pages
    WHERE url_key(url) NOT IN (SELECT key FROM page_status)
),

reasons AS (
    SELECT url, problem AS reason FROM page_status WHERE problem IS NOT NULL
    UNION ALL
    SELECT url, reason FROM unanswered WHERE place = 1
)

SELECT reason, count(*) AS urls, min(url) AS example FROM reasons GROUP BY reason
