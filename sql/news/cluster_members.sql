-- One row is an article with its group, which for a copy is its original's.
SELECT own.url, own.source, own.time, own.id, nullif(own.original, own.url) AS duplicate_of, group_id, centrality
FROM clusters
JOIN originals kept ON kept.id = clusters.id
JOIN originals own ON own.original = kept.url
