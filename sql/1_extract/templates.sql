-- One row is a template of a site, with the number of documents that fit it and one of them.
-- @materialize table
WITH used AS (
    SELECT site, template, count(*) AS pages, min(url) AS url FROM template_matches GROUP BY site, template
)

SELECT nullif(used.site, '') AS host, template, pages, url, patterns[template] AS pattern
FROM used JOIN template_rules ON template_rules.site = used.site
