-- One row is a word with the bytes of its partial sums.
SELECT source AS id, 12 * sum(items) AS bytes FROM partial_sums GROUP BY source
