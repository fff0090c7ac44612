-- The precision of an `item_date`. Items of format 1 do not state it, so their midnight is a day.
-- @takes headers
coalesce(
    header($headers, 'precision'),
    CASE CAST(coalesce(header($headers, 'published'), header($headers, 'updated')) AS BIGINT) % 86400000000 = 0
        WHEN true THEN 'day'
        WHEN false THEN 'time'
    END
)
