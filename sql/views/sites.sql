-- One row is a host, with its kind and the reason. The first rule that holds decides.
WITH evidence AS (
    SELECT host, 1 AS pages, genre, published IS NOT NULL AS is_dated, 0 AS items
    FROM page_status JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
    WHERE genre IS NOT NULL AND NOT starts_with(file, 'items-')
    UNION ALL
    SELECT host, 0, NULL, false, 1 FROM stored_items
),

counts AS (
    SELECT
        host, sum(pages) AS pages, sum(items) AS items,
        count(*) FILTER (WHERE genre = 'article') AS articles,
        count(*) FILTER (WHERE genre = 'article' AND is_dated) AS dated,
        count(*) FILTER (WHERE genre IN ('listing', 'shelf', 'results')) AS listings,
        count(*) FILTER (WHERE genre IN ('shelf', 'product')) AS selling,
        count(*) FILTER (WHERE genre = 'results') AS results
    FROM evidence
    WHERE host IS NOT NULL
    GROUP BY host
),

judged AS (
    SELECT
        *, ' of its ' || pages || CASE WHEN pages = 1 THEN ' page' ELSE ' pages' END AS of_pages,
        CASE
            WHEN results > 0 AND 2 * results >= pages THEN 'search results'
            WHEN 5 * selling >= pages AND selling > dated THEN 'shop'
            WHEN 4 * greatest(dated, items) >= pages THEN 'news'
            ELSE 'other'
        END AS kind
    FROM counts
)

SELECT
    host, kind,
    CASE
        WHEN kind = 'search results' THEN 'the results of a search on ' || results || of_pages
        WHEN kind = 'shop' THEN 'prices or products on ' || selling || of_pages
        WHEN kind = 'news' AND dated >= items THEN 'a dated article on ' || dated || of_pages
        WHEN kind = 'news' THEN 'feeds list ' || items || ' of its articles'
        ELSE 'a dated article on only ' || dated || of_pages || ', products on ' || selling || ' and search results on ' || results
    END AS reason,
    pages, articles, listings
FROM judged
