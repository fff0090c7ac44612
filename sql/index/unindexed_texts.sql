-- One row is the title, the text and the pictures' descriptions of a document that needs a segment.
SELECT documents.url, language, coalesce(title, '') AS title, coalesce(text, '') AS text, descriptions
FROM (
    SELECT unindexed_documents.url, descriptions
    FROM document_descriptions RIGHT JOIN unindexed_documents ON unindexed_documents.url = document_descriptions.url
) own
JOIN documents ON documents.url = own.url
