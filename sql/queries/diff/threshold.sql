-- The one row is the significance that chance seldom gives any relation: 2 ln m, where m relations could reach it.
WITH bins AS (
    SELECT least(floor(reach), 60) AS reach, count(*) AS relations FROM tests GROUP BY 1
),

bounds AS (
    SELECT least(reach, 2 * ln(CAST(sum(relations) OVER (ORDER BY reach DESC) AS DOUBLE))) AS bound FROM bins
)

-- 6.6 is p = 0.01 for a single relation.
SELECT round(greatest(max(bound), 6.6), 1) AS threshold FROM bounds
