-- One row is one of $limit passages that use both words, from the documents that have $keywords of them as keywords.
-- Each document gives one before any gives two, and those that are most about the words come first.
WITH ranks AS (
    SELECT url, count(*) AS keywords, max(rank) AS rank FROM keywords WHERE keyword IN ($source, $target) GROUP BY url
),

pages AS (
    SELECT selected.url, coalesce(keywords, 0) AS keywords, rank, blocks, language
    FROM ranks RIGHT JOIN selected ON selected.url = ranks.url
    WHERE duplicate_of IS NULL AND coalesce(keywords, 0) >= $keywords
),

cut AS (
    SELECT url, keywords, rank, passages(blocks, language, $lexicon, $rules) AS passages FROM pages
),

items AS (
    SELECT url, keywords, rank, unnest(passages) AS item FROM cut
),

found AS (
    SELECT
        url, keywords, rank, trim(item['text']) AS passage,
        min(item['passage']) AS place, bool_or(length(item['text']) < 80) AS is_short
    FROM items
    WHERE array_has(item['words'], 1) AND array_has(item['words'], 2)
    GROUP BY ALL
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY url ORDER BY is_short, place) AS turn FROM found
)

SELECT url, passage FROM ranked ORDER BY turn, keywords DESC, rank, url LIMIT $limit
