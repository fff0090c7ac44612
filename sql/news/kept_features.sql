-- One row is the features that the last build worked out, of an article that is unchanged.
-- @materialize view
SELECT url, last_features.digest, signature, terms
FROM (SELECT digest FROM article_texts) own RIGHT SEMI JOIN last_features ON last_features.digest = own.digest
