-- One row is a document that still looks like another without the blocks that its site repeats.
-- @skip_if_empty repeated_blocks suspected_duplicates
-- @instead suspected_duplicates
SELECT * FROM {{ lookalikes(signatures) }}
