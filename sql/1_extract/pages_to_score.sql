-- One row is a parsed page of the file $file that needs candidates. `variant` names its edits.
-- @materialize view
SELECT parsed_pages.fetch_id, repeated, edits, coalesce(variant, 0) AS variant
FROM (SELECT * FROM page_edits WHERE file = $file) own RIGHT JOIN parsed_pages ON parsed_pages.fetch_id = own.fetch_id
WHERE problem IS NULL
