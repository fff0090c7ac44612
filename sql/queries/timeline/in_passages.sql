-- One row is a document that has the words 1 and 2 of $lexicon in one passage.
-- Only those that match both patterns are read.
SELECT url
FROM documents
WHERE CASE WHEN regexp_like(text, $first) AND regexp_like(text, $second)
    THEN array_has(page_pairs(sentences(blocks, language, [$lexicon], $rules), [0]), (1 << 32) + 2)
    ELSE false
END
