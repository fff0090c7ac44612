-- One row is a source that is polled, the failing ones first.
SELECT url, health, kind, items, last_item, next_poll, error
FROM sources
WHERE health <> 'unlisted'
ORDER BY failures DESC, url
