-- One row is an article as a search filters it, with its length in words.
-- @materialize internal
-- @stored_as indexed
SELECT id, originals.url, source, time, hash_of(original) AS original, total_uses(index_terms) AS words
FROM originals JOIN article_features ON article_features.url = originals.url
