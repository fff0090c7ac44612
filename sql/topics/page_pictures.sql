-- One row is a main picture of a document, with its file's digest and URL if it is fetched.
-- One that is on over five documents, and on over a fifth of its site's, belongs to the site and not to the page.
WITH pages AS (
    SELECT parsed_pages.fetch_id, host, pictures, count(*) OVER (PARTITION BY host) AS documents
    FROM page_status JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
    WHERE page_status.problem IS NULL
),

items AS (
    SELECT fetch_id, host, documents, unnest(pictures) AS item FROM pages
),

counted AS (
    SELECT fetch_id, documents, item['url'] AS url, item['caption'] AS caption, count(*) OVER (PARTITION BY host, item['url']) AS uses
    FROM items
)

SELECT fetch_id, url, caption, digest, image_url
FROM picture_files RIGHT JOIN counted ON picture_files.key = url_key(url)
WHERE uses <= 5 OR 5 * uses <= documents
