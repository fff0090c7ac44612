-- One row is the beginning of a document that needs a vector. A page's text may open with its title, and a record's does not.
SELECT
    documents.url, fetch_id, variant,
    left(CASE WHEN starts_with(text, title) THEN text ELSE concat_ws(' ', title, left(text, 4000)) END, 4000) AS text
FROM unembedded_documents JOIN documents ON documents.url = unembedded_documents.url
