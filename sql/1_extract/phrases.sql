-- One row is a run of words that the corpus treats as one: it makes up much of the uses of its rarer end.
-- A name needs less, since its capitals mark where it begins and ends.
-- @plan as_written
WITH words AS (
    SELECT key, sum(uses) AS uses FROM forms WHERE first_key IS NULL GROUP BY key
),

runs AS (
    SELECT
        key, min(first_key) AS first_key, min(last_key) AS last_key, sum(uses) AS uses, sum(pages) AS pages,
        sum(capitals) >= 0.8 * sum(uses) AS is_name
    FROM forms
    WHERE first_key IS NOT NULL
    GROUP BY key
    HAVING sum(uses) >= 2
)

SELECT runs.key, first_key, last_key, runs.uses, is_name
FROM runs
JOIN words opening ON opening.key = first_key
JOIN words closing ON closing.key = last_key
WHERE CASE
    WHEN is_name THEN (pages >= 2 OR runs.uses >= 3) AND runs.uses >= 0.05 * least(opening.uses, closing.uses)
    ELSE pages >= 2 AND runs.uses >= 3 AND runs.uses >= 0.3 * least(opening.uses, closing.uses)
END
