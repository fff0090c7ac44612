-- One row is a period of one $unit, with a digest of its selected documents: their texts, their keywords and the links among them.
WITH own AS (
    SELECT CAST(date_trunc($unit, published) AS DATE) AS start, url, language, text
    FROM selected
    WHERE duplicate_of IS NULL AND published IS NOT NULL
),

parts AS (
    SELECT start, concat_ws(' ', 'text', url, language, hash_of(text)) AS part FROM own
    UNION ALL
    SELECT start, concat_ws(' ', 'keyword', own.url, keyword) FROM own JOIN keywords ON keywords.url = own.url
    UNION ALL
    SELECT source.start, concat_ws(' ', 'link', source_url, target_url)
    FROM links
    JOIN own source ON source.url = source_url
    JOIN own target ON target.url = target_url AND target.start = source.start
    WHERE in_content
)

SELECT start, bit_xor(hash_of(part)) AS digest FROM parts GROUP BY start
