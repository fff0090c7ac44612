-- One row is a document that is no duplicate, with the place of its tokens if the last index has the same text.
SELECT documents.url, title, host, language, published, own.fetch_id, own.variant, segment, start, title_tokens, tokens, words
FROM (
    SELECT document_variants.*, segment, start, title_tokens, tokens, words
    FROM last_documents
    RIGHT JOIN document_variants ON document_variants.fetch_id = last_documents.fetch_id AND document_variants.variant = last_documents.variant
    WHERE is_original
) own
JOIN documents ON documents.url = own.url
