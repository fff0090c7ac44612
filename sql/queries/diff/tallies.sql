-- One row is a relation with the documents of one snapshot on which it meets. Each counts once, however often it says so.
WITH met AS (
    SELECT is_shared, is_figures, unnest(page_pairs(sentences, keywords)) AS pair FROM texts
)

SELECT met.pair, count(*) AS pages, sum(CAST(is_shared AS BIGINT)) AS shared_pages, sum(CAST(is_figures AS BIGINT)) AS figure_pages
FROM relations JOIN met ON met.pair = relations.pair
GROUP BY met.pair
