-- One row is a page that links or redirects to the URL whose key is $key; a few at most.
WITH pointers AS (
    SELECT url, unnest(outlinks) AS target FROM pages
    UNION ALL
    SELECT url, redirect_to FROM pages
)

SELECT DISTINCT url FROM pointers WHERE url_key(target) = $key ORDER BY url LIMIT 3
