-- The one row counts a snapshot's documents on which two words meet. Without an index, they meet only as keywords.
WITH met AS (
    SELECT url FROM as_keywords
    UNION
    SELECT url FROM in_passages WHERE $has_index
)

SELECT count(*) AS pages FROM met JOIN selected ON selected.url = met.url WHERE duplicate_of IS NULL
