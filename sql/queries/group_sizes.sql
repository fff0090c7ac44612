-- One row is a label that selected documents have. For those without one, it is null.
SELECT label, count(*) AS documents FROM grouped WHERE duplicate_of IS NULL GROUP BY label
