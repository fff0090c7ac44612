-- One row is one of the $limit documents that are most like the one at $url, its copies aside:
--
--     score = 0.8 · the cosine of their keywords + 0.2 · the chance that they have the same topic
--
-- A keyword weighs its rarity over the root of its rank. Sums are of whole numbers, so their order does not matter.
WITH weighted AS (
    SELECT
        url, keyword, rank,
        CAST(1000 * ln(1 + 1.0 * total / count(*) OVER (PARTITION BY keyword)) / sqrt(rank + 4) AS BIGINT) AS weight
    FROM (SELECT count(*) AS total FROM documents) CROSS JOIN keywords
),

own AS (
    SELECT keyword, weight, sum(weight * weight) OVER () AS squares FROM weighted WHERE url = $url
),

by_words AS (
    SELECT
        url,
        sum(own.weight * weighted.weight) / sqrt(1.0 * max(squares) * sum(weighted.weight * weighted.weight)) AS cosine,
        array_agg(own.keyword ORDER BY own.weight * weighted.weight DESC, own.keyword) FILTER (WHERE own.keyword IS NOT NULL) AS shared
    FROM own RIGHT JOIN weighted ON weighted.keyword = own.keyword
    GROUP BY url
),

votes AS (
    SELECT url, unnest(array_slice(votes, 1, 3)) AS vote FROM predictions
),

by_topics AS (
    SELECT other.url, sum(CAST(1e8 * own.vote['score'] * other.vote['score'] AS BIGINT)) / 1e8 AS chance
    FROM (SELECT * FROM votes WHERE url = $url) own JOIN votes other ON other.vote['topic'] = own.vote['topic']
    GROUP BY other.url
),

scored AS (
    SELECT
        documents.url, title, round(0.8 * coalesce(cosine, 0) + 0.2 * coalesce(chance, 0), 4) AS score,
        array_to_string(array_slice(shared, 1, 5), ', ') AS keywords
    FROM documents LEFT JOIN by_words ON by_words.url = documents.url LEFT JOIN by_topics ON by_topics.url = documents.url
    WHERE duplicate_of IS NULL AND documents.url <> (SELECT max(coalesce(duplicate_of, url)) FROM documents WHERE url = $url)
),

best AS (
    SELECT * FROM scored WHERE score > 0 ORDER BY score DESC, url LIMIT $limit
)

SELECT CAST(row_number() OVER (ORDER BY score DESC, url) AS BIGINT) AS rank, url, title, score, keywords FROM best ORDER BY rank
