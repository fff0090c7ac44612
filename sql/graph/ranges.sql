-- One row is a range of source words whose pairs, about $pairs_per_range at most, are counted together.
-- A word has no more pairs than its bags have items, or than there are words after it.
WITH sizes AS (
    SELECT unit, bag_size(bag) AS items FROM units
),

totals AS (
    SELECT word, sum(items) AS items FROM sizes JOIN members ON members.unit = sizes.unit GROUP BY word
),

bounds AS (
    SELECT word, least(items, CAST(row_number() OVER (ORDER BY word DESC) AS BIGINT) - 1) AS pairs FROM totals
),

running AS (
    SELECT word, sum(pairs) OVER (ORDER BY word) / $pairs_per_range AS part FROM bounds
)

SELECT min(word) AS first, max(word) AS last FROM running GROUP BY part ORDER BY first
