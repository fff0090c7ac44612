-- One row is an article with what is worked out from its words.
-- @materialize internal
-- @stored_as wordings
-- @plan pages
SELECT * FROM kept_features UNION ALL SELECT * FROM new_features
