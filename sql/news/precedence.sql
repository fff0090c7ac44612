-- One row is an article with the earliest of its copies, which may be itself. Ids follow time, and then the URL.
SELECT
    url, source, time,
    CAST(row_number() OVER (ORDER BY time NULLS LAST, url) AS BIGINT) AS id,
    first_value(url) OVER (PARTITION BY origin ORDER BY time NULLS LAST, url) AS original
FROM reports
