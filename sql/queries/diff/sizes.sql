-- The one row is a snapshot's size in documents and in sentences, and how much of that the other snapshot has too.
WITH lengths AS (
    SELECT is_shared, CAST(1 + coalesce(cardinality(sentences), 0) AS DOUBLE) AS length FROM texts
)

SELECT
    CAST(count(*) AS DOUBLE) AS documents,
    CAST(count(*) FILTER (WHERE is_shared) AS DOUBLE) AS shared_documents,
    sum(length) AS length,
    coalesce(sum(length) FILTER (WHERE is_shared), 0) AS shared_length
FROM lengths
