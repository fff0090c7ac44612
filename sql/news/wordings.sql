-- One row is an article with what is worked out from its words.
SELECT * FROM known UNION ALL SELECT * FROM fresh
