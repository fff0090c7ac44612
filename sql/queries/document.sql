-- The one row, if any, is the document at the URL whose key is $key, or else the one that a link to that URL leads to.
SELECT url
FROM page_status
WHERE problem IS NULL AND (key = $key OR url IN (SELECT url FROM link_targets WHERE link_targets.key = $key))
ORDER BY key = $key DESC
LIMIT 1
