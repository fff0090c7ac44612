-- One row is a keyword of a document that counts.
-- @plan as_written
SELECT page, keyword FROM corpus JOIN keywords ON keywords.url = corpus.url
