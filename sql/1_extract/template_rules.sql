-- One row is a site that has templates, with their rules and their patterns.
-- @plan pages
WITH sites AS (
    SELECT site, learn_templates(array_agg(layout)) AS found
    FROM template_sample JOIN parsed_pages ON parsed_pages.fetch_id = template_sample.fetch_id
    GROUP BY site
)

SELECT site, found['rules'] AS rules, found['patterns'] AS patterns FROM sites WHERE cardinality(found['rules']) > 0
