-- One row is a parsed page that an extraction counts and has lost, from today's files. It goes to the file $file.
-- Unless the extraction still $holds_any file, `parsed_pages` only gives the columns.
WITH lost AS (
    SELECT page_status.fetch_id
    FROM page_status LEFT ANTI JOIN (SELECT fetch_id FROM parsed_pages WHERE $holds_any) held ON held.fetch_id = page_status.fetch_id
)

SELECT todays_pages.* EXCEPT (file), $file AS file FROM lost RIGHT SEMI JOIN todays_pages ON todays_pages.fetch_id = lost.fetch_id
