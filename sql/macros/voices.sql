-- One row is a source of a group of these articles, with its weight in thousandths: in whole numbers, sums do not depend on their order.
-- A source that has only copies, or only articles of unknown age, counts a quarter. So does each but the heaviest of one registered domain.
-- @takes members
WITH own AS (
    SELECT
        group_id, members.source, count(*) AS articles, min(appeared) AS first_seen, max(appeared) AS last_seen,
        coalesce(max(weight), 1) * CASE WHEN bool_or(duplicate_of IS NULL AND appeared IS NOT NULL) THEN 1.0 ELSE 0.25 END AS weight
    FROM weights RIGHT JOIN $members members ON weights.source = members.source
    GROUP BY group_id, members.source
)
SELECT
    * EXCEPT (weight),
    CAST(round(weight * CASE
        WHEN row_number() OVER (PARTITION BY group_id, domain_of(source) ORDER BY weight DESC, first_seen, source) = 1 THEN 1000
        ELSE 250
    END) AS BIGINT) AS weight
FROM own
