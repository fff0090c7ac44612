-- One row is a day on which selected documents were published. For those without a date, it is null.
SELECT CAST(published AS DATE) AS day, count(*) AS documents FROM selected WHERE duplicate_of IS NULL GROUP BY 1
