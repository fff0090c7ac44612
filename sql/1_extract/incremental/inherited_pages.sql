-- One row is a parsed page from a replaced file, whose fetch is now in the file $file.
SELECT earlier.* EXCEPT (file), $file AS file
FROM (SELECT fetch_id FROM responses) kept RIGHT SEMI JOIN earlier ON earlier.fetch_id = kept.fetch_id
