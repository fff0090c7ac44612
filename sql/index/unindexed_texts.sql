-- One row is the text of a document that needs a segment.
SELECT documents.url, language, coalesce(text, '') AS text
FROM unindexed_documents JOIN documents ON documents.url = unindexed_documents.url
