-- One row is a file of readings, with a digest of its pages' revisions.
SELECT file, bit_xor(hash_of(fetch_id || ' ' || variant)) AS digest FROM revisions GROUP BY file
