-- One row is a URL whose fetch an extraction counts, and has no parsed page of.
SELECT page_status.url FROM page_status LEFT ANTI JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
