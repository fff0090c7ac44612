-- One row is a word with about the bytes of its partial sums.
SELECT source AS id, 3 * sum(items) AS bytes FROM partial_sums GROUP BY source
