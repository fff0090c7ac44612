-- One row is the title and the text of an article that needs a segment.
SELECT articles.url, language, coalesce(title, '') AS title, coalesce(text, '') AS text
FROM unindexed_documents JOIN articles ON articles.url = unindexed_documents.url
