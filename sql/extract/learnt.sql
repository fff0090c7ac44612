-- One row is a site that has templates, with their rules and their patterns.
WITH sites AS (
    SELECT site, learn_templates(array_agg(layout)) AS found
    FROM specimens JOIN readings ON readings.fetch_id = specimens.fetch_id
    GROUP BY site
)

SELECT site, found['rules'] AS rules, found['patterns'] AS patterns FROM sites WHERE cardinality(found['rules']) > 0
