-- The most related pairs of the whole graph.
SELECT source, target, page_count, link_count, score
FROM edges
ORDER BY score DESC, source, target
LIMIT 20
