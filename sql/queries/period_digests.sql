-- One row is a part of a series, with a digest of its documents: their texts, their keywords and the links among them.
-- `part_labels` has the `part` of each `label`, such as the period of a day.
WITH own AS (
    SELECT part, url, language, text
    FROM part_labels JOIN grouped ON part_labels.label = grouped.label
    WHERE duplicate_of IS NULL
),

items AS (
    SELECT part, concat_ws(' ', 'text', url, language, hash_of(text)) AS item FROM own
    UNION ALL
    SELECT part, concat_ws(' ', 'keyword', own.url, keyword) FROM own JOIN keywords ON keywords.url = own.url
    UNION ALL
    SELECT source.part, concat_ws(' ', 'link', source_url, target_url)
    FROM own target JOIN (own source JOIN links ON source.url = source_url) ON target.url = target_url
    WHERE in_content AND target.part = source.part
)

SELECT part, bit_xor(hash_of(item)) AS digest FROM items GROUP BY part
