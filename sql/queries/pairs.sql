-- One row is an asked pair. Without an edge its score is its similarity alone, and a word with itself scores 1.
-- Its counts are $no_edge: 0, or null if it may have been pruned.
WITH compared AS (
    SELECT
        source, target,
        CASE WHEN source = target THEN 1.0
            ELSE round(similarity(pack_vector(s.vector), pack_vector(t.vector)), 4)
        END AS similarity
    FROM asked
    LEFT JOIN their_vectors s ON s.word = source
    LEFT JOIN their_vectors t ON t.word = target
)

SELECT
    compared.source, compared.target,
    coalesce(page_count, $no_edge) AS page_count,
    coalesce(link_count, $no_edge) AS link_count,
    CASE WHEN score IS NULL THEN $no_edge ELSE passage_count END AS passage_count,
    similarity,
    coalesce(score, similarity) AS score,
    score IS NOT NULL AS is_edge
FROM compared LEFT JOIN their_edges edge ON edge.source = compared.source AND edge.target = compared.target
