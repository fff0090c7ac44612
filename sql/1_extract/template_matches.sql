-- One row is a document that fits a template of its site, with the edits that this makes to its blocks, if any.
-- @plan pages
WITH pages AS (
    SELECT file, parsed_pages.fetch_id, parsed_pages.url, coalesce(host, '') AS own_site, layout
    FROM page_status JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
    WHERE page_status.problem IS NULL
),

tried AS (
    SELECT file, fetch_id, url, site, fit_template(layout, rules) AS fit FROM template_rules JOIN pages ON own_site = site
)

SELECT file, fetch_id, url, site, fit['template'] AS template, fit['edits'] AS edits FROM tried WHERE fit['template'] IS NOT NULL
