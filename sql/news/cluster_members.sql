-- One row is an article with its group, which for a copy is its original's. It `may_be_first` unless another was surely out before it.
SELECT
    own.url, own.source, own.appeared, own.id, nullif(own.original, own.url) AS duplicate_of, group_id, centrality,
    coalesce(own.published <= min(own.published_by) OVER (PARTITION BY group_id), true) AS may_be_first
FROM clusters
JOIN originals kept ON kept.id = clusters.id
JOIN originals own ON own.original = kept.url
