-- One row is the name of a field that some document has.
SELECT DISTINCT name FROM (SELECT unnest(map_keys(fields)) AS name FROM documents WHERE fields IS NOT NULL) ORDER BY name
