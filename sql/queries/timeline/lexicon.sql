-- One row is a spelling of the two snapshots that know the words: 1 for $first, and 2 for $second.
-- Every other spelling is 0, since a form that belongs to another word must not be found by its key.
WITH spelt AS (
    SELECT spelling, CASE WHEN word = $first THEN 1 ELSE 0 END AS id FROM first_spellings
    UNION ALL
    SELECT spelling, CASE WHEN word = $second THEN 2 ELSE 0 END FROM second_spellings
)

SELECT spelling, max(id) AS id FROM spelt GROUP BY spelling
