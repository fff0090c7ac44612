-- One row is a file that a document shows, with what the vision model saw in it. A killed run may have left a row twice.
WITH used AS (
    SELECT all_sightings.*, row_number() OVER (PARTITION BY all_sightings.digest ORDER BY problem) AS place
    FROM (SELECT digest FROM shown) own RIGHT SEMI JOIN all_sightings ON all_sightings.digest = own.digest
)

SELECT digest, sights, problem FROM used WHERE place = 1
