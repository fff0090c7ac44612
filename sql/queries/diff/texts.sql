-- One row is a document of one snapshot with its sentences.
-- A report of earnings, prices or results `is_figures`: one in twenty of its characters is a digit. In prose it is one in a hundred.
SELECT
    is_shared, keywords, sentences(blocks, language, [$lexicon], $rules) AS sentences,
    20 * (length(text) - length(regexp_replace(text, '\d+', '', 'g'))) > length(text) AS is_figures
FROM subjects JOIN documents ON documents.url = subjects.url
