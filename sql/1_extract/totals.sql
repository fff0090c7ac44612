-- The one row is the size of an extraction.
-- @materialize result
-- @plan as_written
SELECT * EXCEPT (with_keywords), documents - with_keywords AS without_keywords
FROM (SELECT count(*) AS documents, count(duplicate_of) AS duplicates FROM documents)
CROSS JOIN (SELECT count(*) AS keywords, count(*) FILTER (WHERE rank = 1) AS with_keywords FROM keywords)
CROSS JOIN (SELECT count(*) AS keyphrases FROM keyphrases)
CROSS JOIN (SELECT count(*) AS links FROM links)
CROSS JOIN (
    SELECT coalesce(sum(cardinality(repeated)), 0) AS repeated_blocks, count(edits) AS edited
    FROM page_status JOIN page_edits ON page_edits.fetch_id = page_status.fetch_id
)
