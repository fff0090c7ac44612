-- One row is a URL that feeds have listed, after its redirects, with the item that came first.
WITH led AS (
    SELECT coalesce(targets.url, items.url) AS url, host, first_seen, title, author, published, picture, text
    FROM targets RIGHT JOIN items ON targets.key = url_key(items.url) AND has_page
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY url ORDER BY first_seen) AS place FROM led
)

SELECT * EXCEPT (place) FROM ranked WHERE place = 1
