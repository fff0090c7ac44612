-- One row is a `source` with the `target` that up to four hops lead to.
-- @takes hops
WITH two AS {{ two_hops($hops) }}
SELECT * FROM {{ two_hops(two) }}
