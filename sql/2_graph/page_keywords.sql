-- One row is a keyword of a document that counts.
SELECT page, keyword FROM corpus JOIN keywords ON keywords.url = corpus.url
