-- One row is the beginning of a document that needs a vector. A page's text may open with its title, and a record's does not.
-- The descriptions of its pictures come last, so they count where it says little itself.
SELECT
    documents.url, fetch_id, variant,
    left(concat_ws(' ', CASE WHEN starts_with(text, title) THEN NULL ELSE title END, left(text, 4000), descriptions), 4000) AS text
FROM (
    SELECT unembedded_documents.*, descriptions
    FROM document_descriptions RIGHT JOIN unembedded_documents ON unembedded_documents.url = document_descriptions.url
) own
JOIN documents ON documents.url = own.url
