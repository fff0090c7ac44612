-- One row is an article that is no copy, with its time in seconds and its terms.
-- @plan pages
SELECT id, to_unixtime(appeared) AS seconds, terms
FROM originals JOIN article_features ON article_features.url = originals.url
WHERE original = originals.url
