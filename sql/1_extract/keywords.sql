-- One row is one of a document's best keywords, for the documents in one of $slices slices.
-- Its `quota` is --keywords, or more if it is long. A record's own keywords have no weight, and keep their order.
-- @materialize table
-- @plan as_written
-- @rust src/stages/extract/keywords.rs
WITH spelt AS (
    SELECT fetch_id, word, min(place) AS place, sum(weight) AS weight, min(quota) AS quota
    FROM word_forms JOIN content_candidates ON content_candidates.form = word_forms.form
    WHERE place IS NOT NULL AND abs(fetch_id % $slices) = $slice
    GROUP BY fetch_id, word
),

ranked AS (
    SELECT fetch_id, word, weight, quota, row_number() OVER (PARTITION BY fetch_id ORDER BY weight DESC, place, word) AS rank
    FROM spelt
)

SELECT url, word AS keyword, CAST(rank AS INT) AS rank, round(1e9 / weight, 9) AS score
FROM document_variants JOIN ranked ON ranked.fetch_id = document_variants.fetch_id
WHERE rank <= quota
