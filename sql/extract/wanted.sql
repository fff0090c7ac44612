-- One row is a reading of the file $file that needs candidates. `variant` names the repeated blocks that they leave out.
SELECT readings.fetch_id, own.blocks AS repeated, hash_of(coalesce(array_to_string(own.blocks, ' '), '')) AS variant
FROM (SELECT fetch_id, blocks FROM repeats WHERE file = $file) own RIGHT JOIN readings ON readings.fetch_id = own.fetch_id
WHERE problem IS NULL
