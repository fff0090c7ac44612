-- The one row is the names whose uses decide on a synonym, as `used_names` takes them: one on each line.
-- @sets names
WITH names AS (
    SELECT abbreviation AS name FROM abbreviations
    UNION
    SELECT unnest([form, spelling]) FROM spelling_pairs
    UNION
    SELECT alias FROM aliases
)

SELECT arrow_cast(coalesce(string_agg(name, chr(10)), ''), 'Utf8') AS names FROM names
