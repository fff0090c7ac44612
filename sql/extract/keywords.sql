-- One row is one of a document's best $keywords keywords, for the documents in one of $slices slices.
WITH spelt AS (
    SELECT fetch_id, word, min(place) AS place, min(score) AS score
    FROM forms_of_words JOIN usable ON usable.form = forms_of_words.form
    WHERE place IS NOT NULL AND abs(fetch_id % $slices) = $slice
    GROUP BY fetch_id, word
),

ranked AS (
    SELECT fetch_id, word, score, row_number() OVER (PARTITION BY fetch_id ORDER BY place) AS rank FROM spelt
)

SELECT url, word AS keyword, CAST(rank AS INT) AS rank, score
FROM holders JOIN ranked ON ranked.fetch_id = holders.fetch_id
WHERE rank <= $keywords
