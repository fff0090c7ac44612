-- One row is the features that the last build worked out, of an article that is unchanged.
-- @materialize view
SELECT last_features.* FROM (SELECT digest FROM article_texts) own RIGHT SEMI JOIN last_features ON last_features.digest = own.digest
