-- One row is a distinct link from a page, with its target's redirects followed.
WITH items AS (
    SELECT readings.url AS source_url, unnest(readings.links) AS item
    FROM standing
    JOIN readings ON readings.fetch_id = standing.fetch_id
),

resolved AS (
    SELECT
        source_url,
        coalesce(targets.url, item['url']) AS target_url,
        nullif(item['anchor'], '') AS anchor,
        item['in_content'] AS in_content
    FROM targets RIGHT JOIN items ON targets.key = item['key']
)

SELECT
    source_url,
    target_url,
    coalesce(min(CASE WHEN in_content THEN anchor END), min(anchor), '') AS anchor,
    bool_or(in_content) AS in_content
FROM resolved
GROUP BY source_url, target_url
