-- One row is an asked pair and a document on which it meets: in a passage, or as two of its keywords.
-- `place` puts first the documents that have such a passage, and of those the ones that are most about the words.
WITH ranks AS (
    SELECT source, target, hash_of(url) AS url_hash, count(*) AS keywords, max(rank) AS rank
    FROM (SELECT source, target, unnest([source, target]) AS word FROM asked) ends
    JOIN their_keywords ON keyword = word
    GROUP BY source, target, url
),

signs AS (
    SELECT source, target, url_hash, passages, 0 AS keywords, NULL AS rank FROM shared_passages
    UNION ALL
    SELECT source, target, url_hash, 0, keywords, rank FROM ranks
),

met AS (
    SELECT source, target, url_hash, max(passages) AS passages, max(keywords) AS keywords, max(rank) AS rank
    FROM signs
    GROUP BY source, target, url_hash
    HAVING max(passages) > 0 OR max(keywords) = 2
)

SELECT
    source, target, url,
    row_number() OVER (
        PARTITION BY source, target ORDER BY passages > 0 DESC, keywords DESC, rank, passages DESC, url
    ) AS place
FROM met JOIN selected ON hash_of(url) = url_hash
WHERE duplicate_of IS NULL
