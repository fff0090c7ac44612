-- One row is a language of the articles.
SELECT DISTINCT language FROM reports WHERE language IS NOT NULL ORDER BY language
