-- One row is a word that marks one of two parts. The parts take turns in `place`, so that a page has the best of each.
WITH ranked AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY marks_other
            ORDER BY
                round(CASE $sort
                    WHEN 'log-ratio' THEN CASE WHEN marks_other THEN -log_ratio ELSE log_ratio END
                    WHEN 'significance' THEN significance
                    ELSE log_likelihood
                END, 9) DESC,
                length(word), word
        ) AS rank
    FROM contrasts
    WHERE round(significance, 9) >= $threshold
)

SELECT
    word, uses, other_uses, round(log_ratio, 4) AS log_ratio, round(log_likelihood, 4) AS log_likelihood,
    documents, other_documents, round(significance, 1) AS significance,
    marks_other AS section, row_number() OVER (ORDER BY rank, marks_other) AS place
FROM ranked
