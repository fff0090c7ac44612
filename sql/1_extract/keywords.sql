-- One row is one of a document's best $keywords keywords, for the documents in one of $slices slices.
-- @materialize table
-- @plan as_written
-- @rust src/stages/extract/keywords.rs
WITH spelt AS (
    SELECT fetch_id, word, min(place) AS place, min(score) AS score
    FROM word_forms JOIN content_candidates ON content_candidates.form = word_forms.form
    WHERE place IS NOT NULL AND abs(fetch_id % $slices) = $slice
    GROUP BY fetch_id, word
),

ranked AS (
    SELECT fetch_id, word, score, row_number() OVER (PARTITION BY fetch_id ORDER BY place) AS rank FROM spelt
)

SELECT url, word AS keyword, CAST(rank AS INT) AS rank, score
FROM document_variants JOIN ranked ON ranked.fetch_id = document_variants.fetch_id
WHERE rank <= $keywords
