-- One row is a word or term with its uses in two parts, of $words and of $other_words. docs/word-use.md gives the sources.
-- Log-likelihood takes each use for a draw of its own, but a document that has a word tends to repeat it. `significance`
-- divides by how much more the uses vary among documents than such draws would.
WITH summed AS (
    SELECT
        word,
        sum(CASE WHEN part = 0 THEN uses ELSE 0 END) AS uses, sum(CASE WHEN part = 1 THEN uses ELSE 0 END) AS other_uses,
        sum(CASE WHEN part = 0 THEN documents ELSE 0 END) AS documents,
        sum(CASE WHEN part = 1 THEN documents ELSE 0 END) AS other_documents,
        sum(squares) AS squares, sum(products) AS products, sum(uses) / ($words + $other_words) AS rate
    FROM tallies
    GROUP BY word
),

measured AS (
    SELECT
        word, uses, other_uses, documents, other_documents, uses / $words < rate AS marks_other,
        log2((greatest(uses, 5e-1) / $words) / (greatest(other_uses, 5e-1) / $other_words)) AS log_ratio,
        2 * ({{ g_term(uses, $words * rate) }} + {{ g_term(other_uses, $other_words * rate) }}) AS log_likelihood,
        (squares - 2 * rate * products + rate * rate * $squared_lengths) / (uses + other_uses) AS dispersion
    FROM summed
)

SELECT * EXCEPT (dispersion), log_likelihood / CASE WHEN $by_documents THEN greatest(dispersion, 1) ELSE 1 END AS significance
FROM measured
