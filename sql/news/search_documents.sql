-- One row is an article as a search filters it. `digest` changes with its words.
-- @materialize result
SELECT id, originals.url, time, hash_of(original) AS original, digest
FROM originals JOIN article_features ON article_features.url = originals.url
