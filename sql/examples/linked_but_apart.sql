-- Pairs that links bring together though no page has both.
SELECT source, target, link_count, score
FROM edges
WHERE page_count = 0 AND link_count > 0
ORDER BY score DESC, source, target
LIMIT 20
