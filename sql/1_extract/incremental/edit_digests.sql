-- One row is a file of parsed pages, with a digest of which of them need candidates, and of their edits.
SELECT file, bit_xor(hash_of(fetch_id || ' ' || variant)) AS digest FROM wanted_pages GROUP BY file
