-- One row is a word with its uses in one part of the corpus, and its `place` among that part's words.
WITH summed AS (
    SELECT part, word, sum(uses) AS uses, sum(documents) AS documents FROM tallies GROUP BY part, word
)

SELECT
    word, name, uses, documents, round(1e6 * uses / words, 4) AS per_million,
    parts.part AS section, row_number() OVER (PARTITION BY parts.part ORDER BY uses DESC, word) AS place
FROM parts JOIN summed ON summed.part = parts.part
