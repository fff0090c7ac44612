-- One row is a keyword with its id. Ids follow the words' order, so of two words the smaller id is an edge's `source`.
-- A scored graph prunes later: its passages are read with every word, or a pruned one's uses would count for another.
SELECT CAST(row_number() OVER (ORDER BY word) AS BIGINT) AS id, word, pages
FROM document_frequencies
WHERE pages >= $min_pages OR NOT $counts_only
