-- One row is an article: a page, or an item whose page gave no document. `digest` changes with its words.
-- It was out by `published_by` at the latest. Without a date, it `appeared` when a poll found it, if the poll before did not.
-- @plan pages
WITH read_pages AS (
    SELECT page_status.url
    FROM page_status JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
    WHERE page_status.problem IS NULL AND NOT is_item
),

unread AS (
    SELECT
        listed_items.url, host, title, text, author, picture, language, first_seen AS seen, is_fresh,
        'item ' || hash_of(concat_ws(' ', title, text)) AS origin, coalesce(published, updated) AS published, precision
    FROM listed_items LEFT ANTI JOIN read_pages ON read_pages.url = listed_items.url
),

all_reports AS (
    SELECT * FROM article_pages UNION ALL SELECT * FROM unread
)

SELECT
    url, coalesce(without_www(host), '') AS source,
    coalesce(title, left(split_part(text, chr(10), 1), 120)) AS title, title IS NOT NULL AS has_title,
    text, author, picture, language, origin,
    published, CASE WHEN published IS NOT NULL THEN precision END AS precision,
    greatest(published, least({{ date_end(published, precision) }}, seen)) AS published_by,
    coalesce(published, CASE WHEN is_fresh THEN seen END) AS appeared,
    coalesce(published, seen) AS time,
    hash_of(concat_ws(chr(10), url, language, title, text)) AS digest
FROM all_reports
WHERE title IS NOT NULL OR text <> ''
