-- One row is one of the $limit best articles for a query, with the sentence that has the most of its $words.
WITH verified AS (
    SELECT place, original, turn, score, title, source, published, story_id, articles.url, text, language
    FROM matches JOIN articles ON articles.url = matches.url
    -- Naming `place` keeps the check after the join, where few articles are left.
    WHERE CASE WHEN place > 0 AND $phrases <> '' THEN has_phrases(concat(title, chr(10), chr(10), text), language, $phrases) ELSE true END
),

best AS (
    SELECT * FROM verified QUALIFY row_number() OVER (PARTITION BY original ORDER BY turn) = 1 ORDER BY place LIMIT $limit
)

SELECT
    CAST(row_number() OVER (ORDER BY place) AS BIGINT) AS rank,
    score, title, source, date_trunc('second', published) AS published, story_id, url, excerpt(text, language, $words) AS excerpt
FROM best
ORDER BY rank
