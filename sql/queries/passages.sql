-- One row is one of an asked pair's $limit best passages, or, when those run out, a document that has none.
-- Each document gives one before any gives two, and a heading or a table's cell comes after prose.
WITH items AS (
    SELECT url, unnest(passages) AS item FROM quoted
),

cut AS (
    SELECT url, item['passage'] AS number, trim(item['text']) AS passage, item['words'] AS words FROM items
),

found AS (
    SELECT source, target, chosen.url, place, passage, min(number) AS number, min(character_length(passage)) < 80 AS is_short
    FROM chosen
    JOIN asked_words s ON s.word = source
    JOIN asked_words t ON t.word = target
    LEFT JOIN cut ON cut.url = chosen.url AND array_has(words, s.id) AND array_has(words, t.id)
    GROUP BY source, target, chosen.url, place, passage
),

turns AS (
    SELECT *, row_number() OVER (PARTITION BY source, target, url ORDER BY is_short, number) AS turn FROM found
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY source, target ORDER BY passage IS NULL, turn, is_short, place) AS rank
    FROM turns
)

SELECT source, target, ranked.url, title, published, language, passage
FROM ranked JOIN quoted ON quoted.url = ranked.url
WHERE rank <= $limit
ORDER BY source, target, rank
