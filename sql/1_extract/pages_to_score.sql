-- One row is a parsed page of the file $file that needs candidates. `variant` names its edits.
-- @materialize view
SELECT fetch_id, repeated, edits, variant FROM wanted_pages WHERE file = $file
