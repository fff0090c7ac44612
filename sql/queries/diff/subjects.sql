-- One row is a document of one snapshot with its keywords' ids, and whether the other snapshot has its URL too.
-- Two formats choose other keywords from the same text, so between them only passages count.
WITH own AS (
    SELECT url, array_agg(id) AS keywords FROM lexicon JOIN keywords ON keyword = spelling WHERE $with_keywords GROUP BY url
)

SELECT corpus.url, other_corpus.url IS NOT NULL AS is_shared, keywords
FROM own RIGHT JOIN (other_corpus RIGHT JOIN corpus ON other_corpus.url = corpus.url) ON own.url = corpus.url
