-- One row is one of the graph's strongest edges, the strongest first.
SELECT source, target, score FROM edges ORDER BY score DESC, source, target LIMIT $limit
