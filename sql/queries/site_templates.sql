-- One row is a template of the site $host, or of any site if that is null.
SELECT host, template, pages, url, pattern
FROM templates
WHERE coalesce(without_www(host) = $host, $host IS NULL)
ORDER BY host, template
