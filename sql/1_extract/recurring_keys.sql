-- One row is the hash of a key, without its spaces, that is used enough for `phrases` to consider it. Most runs of words come once.
-- @plan as_written
SELECT hash_of(replace(key, ' ', '')) AS hash FROM content_candidates GROUP BY 1 HAVING count(*) > 1 OR sum(uses) >= 2
