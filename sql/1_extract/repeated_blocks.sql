-- One row is a parsed page that has blocks which its site repeats, with their keys.
-- A long block is repeated on ten documents, or a fifth of a small site's. A short one may well be a name
-- in a list, so it has to be on 30% of them. Either has to be on three.
WITH pages AS (
    SELECT
        file, parsed_pages.fetch_id, coalesce(host, '') AS site, block_keys,
        first_status.url IS NOT NULL AND duplicate_of IS NULL AS is_original
    FROM first_status RIGHT JOIN parsed_pages ON parsed_pages.fetch_id = first_status.fetch_id
    WHERE parsed_pages.problem IS NULL
),

sites AS (
    SELECT site, count(*) AS documents FROM pages WHERE is_original GROUP BY site
),

items AS (
    SELECT file, fetch_id, site, is_original, unnest(block_keys) AS item FROM pages
),

common AS (
    SELECT site, item['key'] AS block, bool_or(item['is_long']) AS is_long, count(*) AS pages
    FROM items
    WHERE is_original
    GROUP BY site, item['key']
    HAVING count(*) >= 3
),

repeated AS (
    SELECT common.site, block
    FROM sites JOIN common ON common.site = sites.site
    WHERE pages >= CASE WHEN is_long THEN least(10, 0.2 * documents) ELSE 0.3 * documents END
)

SELECT file, fetch_id, array_sort(array_agg(block)) AS blocks
FROM repeated JOIN items ON items.site = repeated.site AND item['key'] = block
GROUP BY file, fetch_id
