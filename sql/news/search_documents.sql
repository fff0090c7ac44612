-- One row is an article as a search filters it.
-- @materialize result
SELECT id, url, time, hash_of(original) AS original FROM originals
