-- One row is a range of ids whose loads come to about $bytes, and which is one task.
WITH running AS (
    SELECT id, (sum(bytes) OVER (ORDER BY id) - bytes) / $bytes AS part FROM loads
)

SELECT min(id) AS first, max(id) AS last FROM running GROUP BY part ORDER BY first
