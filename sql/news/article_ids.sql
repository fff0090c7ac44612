-- One row is an article with the earliest of its duplicates, which may be itself. Ids follow time, and then the URL.
WITH ordered AS (
    SELECT url, source, time, origin, CAST(row_number() OVER (ORDER BY time NULLS LAST, url) AS BIGINT) AS id FROM article_texts
)

SELECT url, source, time, id, min(id) OVER (PARTITION BY origin) AS first_id FROM ordered
