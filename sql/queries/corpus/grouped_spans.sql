-- One row is a document of the index that is selected, with the label of its group.
SELECT segment, start, tokens, words, document, coalesce(label, '') AS label
FROM grouped JOIN indexed_documents ON indexed_documents.url = grouped.url
