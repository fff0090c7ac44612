-- One row is an article that is no copy, with a sentence model's vector of its lead, if the build has a model.
-- The query gives the vectors that the last build has, and the leads of the others.
-- @materialize internal
-- @plan pages
-- @rust src/stages/news/embeddings.rs
SELECT
    id, originals.url, originals.language, own.digest, vector,
    CASE WHEN vector IS NULL THEN left(concat_ws('. ', CASE WHEN has_title THEN title END, nullif(text, '')), 300) END AS lead
FROM originals
JOIN (SELECT url, digest, has_title, title, text FROM article_texts) own ON own.url = originals.url
LEFT JOIN (SELECT digest, vector FROM last_embeddings) known ON known.digest = own.digest
WHERE original = originals.url AND originals.language IS NOT NULL
