-- One row is a document of the index that has no vector for the text that it has now.
SELECT url, own.fetch_id, own.variant
FROM (SELECT fetch_id, variant FROM embeddings) known
RIGHT ANTI JOIN indexed_documents own ON own.fetch_id = known.fetch_id AND own.variant = known.variant
