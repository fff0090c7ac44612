-- One row is a file that a document shows and the vision model has not seen, with the first fetch that brought it.
WITH seen AS (
    SELECT digest FROM saved_labels
    UNION ALL
    SELECT content_digest AS digest FROM saved_descriptions WHERE model = $vision_model
),

wanted AS (
    SELECT DISTINCT page_pictures.digest
    FROM seen RIGHT ANTI JOIN page_pictures ON page_pictures.digest = seen.digest
    WHERE $with_pictures
)

SELECT digest, min(fetch_time) AS fetch_time, first_value(url ORDER BY fetch_time, url) AS url
FROM wanted JOIN images ON content_digest = digest
GROUP BY digest
