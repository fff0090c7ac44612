-- One row is a reading of the file $file that needs candidates. `variant` names its revision.
SELECT readings.fetch_id, repeated, edits, coalesce(variant, 0) AS variant
FROM (SELECT * FROM revisions WHERE file = $file) own RIGHT JOIN readings ON readings.fetch_id = own.fetch_id
WHERE problem IS NULL
