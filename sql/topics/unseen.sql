-- One row is a file that a document shows and the vision model has not seen, with the first fetch that brought it.
WITH wanted AS (
    SELECT DISTINCT shown.digest FROM all_sightings RIGHT ANTI JOIN shown ON shown.digest = all_sightings.digest
)

SELECT digest, min(fetch_time) AS fetch_time, first_value(url ORDER BY fetch_time, url) AS url
FROM wanted JOIN images ON content_digest = digest
GROUP BY digest
