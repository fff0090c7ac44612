-- One row is a file of parsed pages, with a digest of its pages' edits.
SELECT file, bit_xor(hash_of(fetch_id || ' ' || variant)) AS digest FROM page_edits GROUP BY file
