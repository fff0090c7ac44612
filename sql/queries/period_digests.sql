-- One row is a period, with a digest of its selected documents: their texts, their keywords and the links among them.
-- `period_days` has the `start` of each `day`'s period.
WITH own AS (
    SELECT start, url, language, text
    FROM period_days JOIN selected ON day = CAST(published AS DATE)
    WHERE duplicate_of IS NULL
),

parts AS (
    SELECT start, concat_ws(' ', 'text', url, language, hash_of(text)) AS part FROM own
    UNION ALL
    SELECT start, concat_ws(' ', 'keyword', own.url, keyword) FROM own JOIN keywords ON keywords.url = own.url
    UNION ALL
    SELECT source.start, concat_ws(' ', 'link', source_url, target_url)
    FROM own target JOIN (own source JOIN links ON source.url = source_url) ON target.url = target_url
    WHERE in_content AND target.start = source.start
)

SELECT start, bit_xor(hash_of(part)) AS digest FROM parts GROUP BY start
