-- One row is a document that looked like another, signed again without the blocks that its site repeats.
-- Short pages under one long notice are no copies of each other.
-- @plan pages
-- @skip_if_empty repeated_blocks suspected_duplicates
WITH suspects AS (
    SELECT fetch_id
    FROM latest_fetches
    WHERE url IN (SELECT url FROM suspected_duplicates UNION SELECT like_url FROM suspected_duplicates)
),

theirs AS (
    SELECT suspects.fetch_id, blocks AS repeated FROM suspects LEFT JOIN repeated_blocks ON repeated_blocks.fetch_id = suspects.fetch_id
)

SELECT url, CASE WHEN repeated IS NULL THEN signature ELSE minhash(without_paragraphs(text, repeated)) END AS signature
FROM theirs JOIN parsed_pages ON parsed_pages.fetch_id = theirs.fetch_id
