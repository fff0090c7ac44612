-- One row is one of the $limit commonest words of the graph, or of the community $community unless that is 0.
SELECT word, pages, community FROM words WHERE $community IN (0, community) ORDER BY pages DESC, word LIMIT $limit
