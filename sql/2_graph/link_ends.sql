-- One row is one end of a link in the main content: each link gives two, so mutual links give four.
-- @plan as_written
WITH counted AS (
    SELECT source.page AS source, target.page AS target
    FROM corpus target JOIN (corpus source JOIN links ON source.url = source_url) ON target.url = target_url
    WHERE in_content AND source_url <> target_url
)

SELECT unnest([source, target]) AS page, unnest([target, source]) AS other FROM counted
