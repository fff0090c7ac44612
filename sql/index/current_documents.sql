-- One row is a document that is no duplicate, with the place of its tokens if the last index has the same text.
-- Its `variant` changes with the descriptions of its pictures too.
WITH variants AS (
    SELECT
        fetch_id, document_variants.url,
        CASE WHEN descriptions IS NULL THEN variant ELSE hash_of(concat(variant, ' ', descriptions)) END AS variant
    FROM document_descriptions RIGHT JOIN document_variants ON document_variants.url = document_descriptions.url
    WHERE is_original
)

SELECT documents.url, title, host, language, published, own.fetch_id, own.variant, segment, start, description_tokens, title_tokens, tokens, words
FROM (
    SELECT variants.*, segment, start, description_tokens, title_tokens, tokens, words
    FROM last_documents RIGHT JOIN variants ON variants.fetch_id = last_documents.fetch_id AND variants.variant = last_documents.variant
) own
JOIN documents ON documents.url = own.url
