-- One row is a document of one snapshot with its sentences.
SELECT is_shared, keywords, sentences(blocks, language, $lexicon, $rules) AS sentences
FROM subjects JOIN documents ON documents.url = subjects.url
