-- One row is a range of ids, which is one task. Its load is one core's share of all, but from $least to $most bytes.
WITH running AS (
    SELECT id, sum(bytes) OVER (ORDER BY id) - bytes AS bytes_before, sum(bytes) OVER () / $cores + 1 AS share FROM loads
)

SELECT min(id) AS first, max(id) AS last
FROM running
GROUP BY bytes_before / least(greatest(share, $least), $most)
ORDER BY first
