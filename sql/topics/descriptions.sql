-- One row is a picture of a document, with a sentence on what it shows. That took long to write, so it stays when a run
-- has another $vision_model, unless that model has written its own.
-- @materialize table
WITH ranked AS (
    SELECT
        content_digest, description, model,
        row_number() OVER (PARTITION BY content_digest ORDER BY model = $vision_model DESC, model, description) AS place
    FROM all_descriptions
),

shown AS (
    SELECT DISTINCT fetch_id, image_url, description, model, content_digest
    FROM ranked JOIN page_pictures ON digest = content_digest
    WHERE place = 1
)

SELECT url, image_url, description, model, content_digest
FROM shown JOIN page_status ON page_status.fetch_id = shown.fetch_id
ORDER BY url, image_url
