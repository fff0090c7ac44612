-- One row is an article: a document, or an item whose page gave none. `digest` changes with its words.
-- @plan pages
WITH unread AS (
    SELECT url, host, title, text, author, coalesce(published, updated) AS published, picture, language, first_seen AS seen, false AS may_be_old,
        'item ' || hash_of(concat_ws(' ', title, text)) AS origin
    FROM listed_items
    WHERE url NOT IN (SELECT url FROM page_status WHERE problem IS NULL)
),

all_reports AS (
    SELECT * FROM article_pages UNION ALL SELECT * FROM unread
)

SELECT
    url, coalesce(without_www(host), '') AS source,
    coalesce(title, left(split_part(text, chr(10), 1), 120)) AS title, title IS NOT NULL AS has_title,
    text, author, published, picture, language, origin,
    coalesce(published, seen) AS time, may_be_old,
    hash_of(concat_ws(chr(10), url, language, title, text)) AS digest
FROM all_reports
WHERE title IS NOT NULL OR text <> ''
