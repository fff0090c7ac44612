-- One row is one of a document's best $keywords keywords.
WITH spelt AS (
    SELECT url, word, min(place) AS place, min(score) AS score
    FROM forms_of_words JOIN usable ON usable.form = forms_of_words.form
    WHERE place IS NOT NULL
    GROUP BY url, word
),

ranked AS (
    SELECT url, word, score, CAST(row_number() OVER (PARTITION BY url ORDER BY place) AS INT) AS rank FROM spelt
)

SELECT url, word AS keyword, rank, score FROM ranked WHERE rank <= $keywords
