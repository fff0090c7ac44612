-- One row is the title and the text of an article.
SELECT url, language, coalesce(title, '') AS title, coalesce(text, '') AS text FROM articles
