-- One row is a document of the index with its vector. A killed job may have left two.
SELECT document, known.*
FROM indexed_documents own JOIN embeddings known ON own.fetch_id = known.fetch_id AND own.variant = known.variant
