-- One row is a document that looked like another, signed again without the blocks that its site repeats.
-- Short pages under one long notice are no copies of each other.
WITH suspects AS (
    SELECT fetch_id FROM newest WHERE url IN (SELECT url FROM near_copies UNION SELECT like_url FROM near_copies)
),

theirs AS (
    SELECT suspects.fetch_id, blocks AS repeated FROM suspects LEFT JOIN repeats ON repeats.fetch_id = suspects.fetch_id
)

SELECT url, CASE WHEN repeated IS NULL THEN signature ELSE minhash(without_paragraphs(text, repeated)) END AS signature
FROM theirs JOIN readings ON readings.fetch_id = theirs.fetch_id
