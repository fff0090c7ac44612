-- One row is a reading that needs candidates. `variant` names the repeated blocks that they leave out.
SELECT
    readings.fetch_id, language, given_keywords,
    coalesce(array_to_string(repeats.blocks, ' '), '') AS variant,
    without_blocks(readings.blocks, repeats.blocks) AS blocks
FROM repeats RIGHT JOIN readings ON readings.fetch_id = repeats.fetch_id
WHERE problem IS NULL
