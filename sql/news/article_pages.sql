-- One row is a document that is an article: a feed listed it, a record gave it, or it reads like one.
-- A feed knows the title and the date better than the page, and has the text where the page is a stub. An update's date is a last resort.
-- Records say nothing of when they were seen, and `origin` is equal for copies. An undated page that no feed listed `may_be_old`.
-- @materialize view
WITH kept AS (
    SELECT page_status.fetch_id, duplicate_of, repeated, edits
    FROM page_edits RIGHT JOIN page_status ON page_status.fetch_id = page_edits.fetch_id
    WHERE problem IS NULL
),

pages AS (
    SELECT
        url, host, title, author, published, picture, language, duplicate_of,
        genre = 'article' AS is_article, genre IN ('article', 'product') AS has_prose,
        CASE WHEN NOT is_record THEN fetch_time END AS seen,
        body_text(without_blocks(without_blocks(edited_blocks(blocks, spares, edits), repeated), trimmings)) AS text
    FROM kept JOIN parsed_pages ON parsed_pages.fetch_id = kept.fetch_id
)

SELECT
    pages.url, pages.host,
    coalesce(listed_items.title, pages.title) AS title,
    CASE WHEN length(listed_items.text) > length(pages.text) OR (NOT has_prose AND listed_items.text <> '') THEN listed_items.text ELSE pages.text END AS text,
    coalesce(pages.author, listed_items.author) AS author,
    coalesce(listed_items.published, pages.published, updated) AS published,
    coalesce(pages.picture, listed_items.picture) AS picture,
    coalesce(pages.language, listed_items.language) AS language,
    coalesce(first_seen, seen) AS seen,
    listed_items.url IS NULL AND pages.published IS NULL AND seen IS NOT NULL AS may_be_old,
    CASE WHEN is_article THEN coalesce(duplicate_of, pages.url) ELSE pages.url END AS origin
FROM listed_items RIGHT JOIN pages ON listed_items.url = pages.url
WHERE is_article OR listed_items.url IS NOT NULL
