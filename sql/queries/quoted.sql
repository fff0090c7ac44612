-- One row is a document to quote from, cut into passages.
SELECT url, title, published, language, passages(blocks, language, [$lexicon], $rules) AS passages FROM their_documents
