-- One row is a line of a concordance, with its document.
SELECT before AS "left", found AS "match", after AS "right", url, published
FROM lines JOIN indexed_documents ON indexed_documents.document = lines.document
ORDER BY line
