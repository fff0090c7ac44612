-- One row is a URL that feeds have listed, after its redirects, with the item that came first.
-- Where three headlines or more lead to one page, that is a login or a consent form, and their items keep their own URLs.
WITH led AS (
    SELECT targets.url AS target, items.url, host, first_seen, title, author, published, updated, picture, language, text
    FROM targets RIGHT JOIN items ON targets.key = url_key(items.url) AND has_page
),

numbered AS (
    SELECT *, dense_rank() OVER (PARTITION BY coalesce(target, url) ORDER BY title) AS headline FROM led
),

settled AS (
    SELECT
        * EXCEPT (target, url, headline),
        CASE WHEN max(headline) OVER (PARTITION BY coalesce(target, url)) < 3 THEN coalesce(target, url) ELSE url END AS url
    FROM numbered
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY url ORDER BY first_seen) AS place FROM settled
)

SELECT * EXCEPT (place) FROM ranked WHERE place = 1
