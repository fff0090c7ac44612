-- One row is a document that fits a template of its site, with the edits that this makes to its blocks, if any.
WITH pages AS (
    SELECT file, readings.fetch_id, readings.url, coalesce(host, '') AS own_site, layout
    FROM standing JOIN readings ON readings.fetch_id = standing.fetch_id
    WHERE standing.problem IS NULL
),

tried AS (
    SELECT file, fetch_id, url, site, fit_template(layout, rules) AS fit FROM learnt JOIN pages ON own_site = site
)

SELECT file, fetch_id, url, site, fit['template'] AS template, fit['edits'] AS edits FROM tried WHERE fit['template'] IS NOT NULL
