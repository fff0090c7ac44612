-- One row is a language of the articles.
-- @materialize result
SELECT DISTINCT language FROM article_texts WHERE language IS NOT NULL ORDER BY language
