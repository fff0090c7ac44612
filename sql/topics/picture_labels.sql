-- One row is a file that a document shows, with what the vision model saw in it. A killed run may have left a row twice.
-- @materialize internal
-- @stored_as sightings
WITH used AS (
    SELECT all_labels.*, row_number() OVER (PARTITION BY all_labels.digest ORDER BY problem) AS place
    FROM (SELECT digest FROM page_pictures) own RIGHT SEMI JOIN all_labels ON all_labels.digest = own.digest
)

SELECT digest, sights, problem FROM used WHERE place = 1
