-- The one row, if any, is the document that a link to the URL whose key is $key leads to.
SELECT page_status.url FROM link_targets JOIN page_status ON page_status.url = link_targets.url WHERE link_targets.key = $key AND problem IS NULL
