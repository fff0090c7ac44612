-- One row is a page with its sentences, as ids of words. Each belongs to a passage: a block, or a part of a long one.
-- @plan pages
SELECT page, sentences(blocks, corpus.language, [$lexicon], $rules) AS sentences
FROM corpus JOIN documents ON documents.url = corpus.url
