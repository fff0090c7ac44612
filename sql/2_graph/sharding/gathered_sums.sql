-- One row is a word from $first to $last, with its partial sums from all shards.
SELECT source, array_agg(packed) AS parts FROM partial_sums WHERE source BETWEEN $first AND $last GROUP BY source
