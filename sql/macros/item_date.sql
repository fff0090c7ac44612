-- The date in the headers of a feed's item: of its publication, or else of its update.
-- @takes headers
arrow_cast(CAST(coalesce(header($headers, 'published'), header($headers, 'updated')) AS BIGINT), 'Timestamp(µs, "UTC")')
