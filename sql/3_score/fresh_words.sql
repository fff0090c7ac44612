-- One row is a page with its keywords, but for those that it only has in repeated sentences, and what they count for.
-- @plan pages
WITH stale_words AS (
    SELECT repeated_sentences.page, stale_words(sentences, stale) AS words FROM repeated_sentences JOIN sentences ON sentences.page = repeated_sentences.page
),

degrees AS (
    SELECT page, CASE WHEN $with_hub_damping THEN count(*) ELSE 1 END AS degree FROM link_ends GROUP BY page
),

weighed AS (
    SELECT page_weights.page, degree, sqrt(weight) AS amount, stale_words.words AS stale
    FROM stale_words
    RIGHT JOIN (degrees RIGHT JOIN page_weights ON degrees.page = page_weights.page) ON stale_words.page = page_weights.page
)

SELECT
    page_words.page, degree, amount,
    CASE WHEN stale IS NULL THEN words ELSE array_except(words, stale) END AS words
FROM weighed JOIN page_words ON page_words.page = weighed.page
