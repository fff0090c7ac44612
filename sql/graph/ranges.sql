-- One row is a range of source words whose pairs, about $pairs_per_range at most, are counted together.
-- A word has no more pairs than its bags have items, or than there are words after it.
WITH sizes AS (
    SELECT page, bag_size(bag) AS items FROM bags
),

bounds AS (
    SELECT word, least(sum(items), $words - word) AS pairs
    FROM sizes JOIN page_words ON page_words.page = sizes.page
    GROUP BY word
),

running AS (
    SELECT word, sum(pairs) OVER (ORDER BY word) / $pairs_per_range AS part FROM bounds
)

SELECT min(word) AS first, max(word) AS last FROM running GROUP BY part ORDER BY first
