-- One row is an article with the earliest of its duplicates, which may be itself.
-- Ids follow the time by which each was surely out, so a day alone never comes before a time of that day.
WITH ordered AS (
    SELECT
        url, source, language, time, published, precision, published_by, appeared, origin,
        CAST(row_number() OVER (ORDER BY published_by NULLS LAST, published DESC NULLS LAST, url) AS BIGINT) AS id
    FROM article_texts
)

SELECT * EXCEPT (origin), min(id) OVER (PARTITION BY origin) AS first_id FROM ordered
