-- One row is a language of the articles, with how many are in it.
-- @materialize result
SELECT language, count(*) AS articles FROM article_texts WHERE language IS NOT NULL GROUP BY language ORDER BY language
