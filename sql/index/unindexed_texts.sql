-- One row is the title and the text of a document that needs a segment.
SELECT documents.url, language, coalesce(title, '') AS title, coalesce(text, '') AS text
FROM unindexed_documents JOIN documents ON documents.url = unindexed_documents.url
