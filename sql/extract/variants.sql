-- One row is a file of readings, with a digest of its pages' repeated blocks.
SELECT file, bit_xor(hash_of(fetch_id || ' ' || array_to_string(blocks, ' '))) AS digest FROM repeats GROUP BY file
