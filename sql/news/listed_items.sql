-- One row is a URL that feeds have listed, after its redirects, with the item that came first.
-- Items that lead to a login form keep their own URLs.
-- @plan pages
WITH led AS (
    SELECT
        link_targets.url AS target, items.url, host, first_seen, is_fresh, title, author, published, updated, precision,
        picture, language, text
    FROM link_targets RIGHT JOIN items ON link_targets.key = url_key(items.url) AND has_page
),

numbered AS (
    SELECT *, dense_rank() OVER (PARTITION BY coalesce(target, url) ORDER BY title) AS headline FROM led
),

settled AS (
    SELECT
        * EXCEPT (target, url, headline),
        CASE
            WHEN {{ is_login_form(max(headline) OVER (PARTITION BY coalesce(target, url))) }} THEN url
            ELSE coalesce(target, url)
        END AS url
    FROM numbered
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY url ORDER BY first_seen) AS place FROM settled
)

SELECT * EXCEPT (place) FROM ranked WHERE place = 1
