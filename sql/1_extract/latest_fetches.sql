-- One row is a URL, with the fetch that counts: its latest response, or the feed's item that stands in for that.
-- @plan as_written
-- @skip_if_empty unread_items
-- @instead latest_responses
SELECT latest_responses.* FROM unread_items RIGHT ANTI JOIN latest_responses ON latest_responses.key = unread_items.key
UNION ALL BY NAME
SELECT * FROM unread_items
