-- One row is a template of a site, with the number of documents that fit it and one of them.
WITH used AS (
    SELECT site, template, count(*) AS pages, min(url) AS url FROM fits GROUP BY site, template
)

SELECT nullif(used.site, '') AS host, template, pages, url, patterns[template] AS pattern
FROM used JOIN learnt ON learnt.site = used.site
