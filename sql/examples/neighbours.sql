-- The words most related to one word, with the counts behind each. An edge is stored once, so look at both ends.
SELECT CASE WHEN source = 'orbit' THEN target ELSE source END AS related, page_count, link_count, score
FROM edges
WHERE 'orbit' IN (source, target)
ORDER BY score DESC, related
LIMIT 10
