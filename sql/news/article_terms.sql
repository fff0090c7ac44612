-- One row is an article that is no copy, with its time in seconds and its terms. A month or a year is too rough to keep reports apart.
-- @plan pages
SELECT id, CASE WHEN precision IN ('month', 'year') THEN NULL ELSE to_unixtime(appeared) END AS seconds, terms
FROM originals JOIN article_features ON article_features.url = originals.url
WHERE original = originals.url
