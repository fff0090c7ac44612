-- One row is an article that has a word of the query and all the words of its phrases, with its BM25 score (k1 1.2, b 0.75).
-- Of copies that pass the filters, the earliest stands for all. Phrases are checked later, so with any, no row is left out.
WITH corpus AS (
    SELECT count(*) AS articles, avg(words) AS usual_words FROM search_documents
),

uses AS (
    SELECT word, boost, is_required, id, sum(uses) AS uses
    FROM asked JOIN found ON found.term = asked.term
    GROUP BY word, boost, is_required, id
),

spread AS (
    -- After `forget`, the index has terms of articles that are gone.
    SELECT search_documents.*, word, boost, is_required, uses, count(*) OVER (PARTITION BY word) AS holders
    FROM search_documents JOIN uses ON uses.id = search_documents.id
),

scored AS (
    SELECT
        id, url, original, count(*) FILTER (WHERE is_required) AS required,
        round(sum(
            boost * ln(1 + (articles - holders + 0.5) / (holders + 0.5))
            * uses * 2.2 / (uses + 1.2 * (0.25 + 0.75 * words / usual_words))
        ), 4) AS score
    FROM corpus CROSS JOIN spread
    WHERE coalesce(CAST(time AS BIGINT) >= $since, $since IS NULL)
        AND coalesce(CAST(time AS BIGINT) <= $until, $until IS NULL)
        AND ($sources = '' OR array_has(string_to_array($sources, ' '), source))
    GROUP BY id, url, original
),

whole AS (
    SELECT id, url, original, score, row_number() OVER (PARTITION BY original ORDER BY id) AS turn
    FROM scored
    WHERE required = (SELECT count(DISTINCT word) FROM asked WHERE is_required)
),

ranked AS (
    SELECT *, row_number() OVER (ORDER BY score DESC, id DESC) AS place FROM whole WHERE turn = 1 OR $phrases <> ''
)

SELECT * FROM ranked WHERE place <= $limit OR $phrases <> ''
