-- One row is an article, with the place of its tokens if the last build has the same text.
SELECT search_documents.*, segment, start, title_tokens, tokens, words
FROM last_documents RIGHT JOIN search_documents ON search_documents.digest = last_documents.digest
