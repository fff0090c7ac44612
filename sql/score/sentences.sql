-- One row is a page with its sentences, as ids of words.
SELECT page, sentences(blocks, corpus.language, $lexicon, $rules) AS sentences
FROM corpus JOIN documents ON documents.url = corpus.url
