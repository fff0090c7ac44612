-- One row is a distinct link from a page, with its target's redirects followed.
-- @materialize view
WITH items AS (
    SELECT parsed_pages.url AS source_url, unnest(parsed_pages.links) AS item
    FROM page_status
    JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
),

resolved AS (
    SELECT
        source_url,
        coalesce(link_targets.url, item['url']) AS target_url,
        nullif(item['anchor'], '') AS anchor,
        item['in_content'] AS in_content
    FROM link_targets RIGHT JOIN items ON link_targets.key = item['key']
)

SELECT
    source_url,
    target_url,
    coalesce(min(CASE WHEN in_content THEN anchor END), min(anchor), '') AS anchor,
    bool_or(in_content) AS in_content
FROM resolved
GROUP BY source_url, target_url
