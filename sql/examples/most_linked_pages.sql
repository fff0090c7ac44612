-- The pages that others cite most, leaving out menus and footers.
SELECT target_url, count(*) AS links, min(anchor) AS an_anchor
FROM links
WHERE in_content AND source_url <> target_url
GROUP BY target_url
ORDER BY links DESC, target_url
LIMIT 10
