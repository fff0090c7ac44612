-- One row is a page that is an article: a feed listed it, a record gave it, or it reads like one.
-- A feed knows the title and the date better than the page, unless it has only the day of the page's time. It has the text where the
-- page is a stub. An update's date is a last resort. Records say nothing of when they were seen, and `origin` is equal for copies.
-- @materialize view
WITH kept AS (
    SELECT page_status.fetch_id, duplicate_of, repeated, edits
    FROM page_edits RIGHT JOIN page_status ON page_status.fetch_id = page_edits.fetch_id
    WHERE problem IS NULL
),

pages AS (
    SELECT
        url, host, title, author, published, precision, picture, language, duplicate_of,
        genre = 'article' AS is_article, genre IN ('article', 'product') AS has_prose,
        CASE WHEN NOT is_record THEN fetch_time END AS seen,
        body_text(without_blocks(without_blocks(edited_blocks(blocks, spares, edits), repeated), trimmings)) AS text
    FROM kept JOIN parsed_pages ON parsed_pages.fetch_id = kept.fetch_id
    WHERE NOT is_item
),

merged AS (
    SELECT
        pages.url, pages.host,
        coalesce(item.title, pages.title) AS title,
        CASE
            WHEN length(item.text) > length(pages.text) OR (NOT has_prose AND item.text NOT IN ('', coalesce(item.title, ''))) THEN item.text
            ELSE pages.text
        END AS text,
        coalesce(pages.author, item.author) AS author,
        coalesce(pages.picture, item.picture) AS picture,
        coalesce(pages.language, item.language) AS language,
        coalesce(first_seen, seen) AS seen, coalesce(is_fresh, false) AS is_fresh,
        CASE WHEN is_article THEN coalesce(duplicate_of, pages.url) ELSE pages.url END AS origin,
        pages.published AS page_date, pages.precision AS page_precision,
        coalesce(item.published, updated) AS feed_date, item.precision AS feed_precision,
        pages.published IS NOT NULL AND (
            item.published IS NULL
            OR (pages.precision = 'time' AND pages.published > item.published AND pages.published <= {{ date_end(item.published, item.precision) }})
        ) AS page_knows_best
    FROM listed_items item RIGHT JOIN pages ON item.url = pages.url
    WHERE is_article OR item.url IS NOT NULL
)

SELECT
    url, host, title, text, author, picture, language, seen, is_fresh, origin,
    CASE WHEN page_knows_best THEN page_date ELSE feed_date END AS published,
    CASE WHEN page_knows_best THEN page_precision ELSE feed_precision END AS precision
FROM merged
