-- One row is a page with its bag of evidence: its keywords, but for those that it only has in stale sentences,
-- and those of linked pages. A link counts 1 / √(degree · degree), so a hub's links count for little.
WITH stale_words AS (
    SELECT stale.page, stale_words(sentences, stale) AS words FROM stale JOIN sentences ON sentences.page = stale.page
),

degrees AS (
    SELECT page, CASE WHEN $with_hub_damping THEN count(*) ELSE 1 END AS degree FROM link_ends GROUP BY page
),

fresh AS (
    SELECT
        page_words.page, degree, sqrt(weight) AS amount,
        CASE WHEN stale_words.words IS NULL THEN page_words.words
            ELSE array_except(page_words.words, stale_words.words)
        END AS words
    FROM page_words
    JOIN page_weights ON page_weights.page = page_words.page
    LEFT JOIN stale_words ON stale_words.page = page_words.page
    LEFT JOIN degrees ON degrees.page = page_words.page
),

parts AS (
    SELECT page, make_bag(words, amount, 'page_evidence') AS bag FROM fresh
    UNION ALL
    SELECT own.page, make_bag(words, amount / sqrt(own.degree * fresh.degree), 'link_evidence')
    FROM fresh JOIN (degrees own JOIN link_ends ON link_ends.page = own.page) ON link_ends.other = fresh.page
)

SELECT CAST(page AS BIGINT) AS unit, sum_bags(bag) AS bag FROM parts GROUP BY page
