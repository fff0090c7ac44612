-- One row is a document of the index that is selected.
SELECT segment, start, tokens, words, document FROM selected JOIN indexed_documents ON indexed_documents.url = selected.url
