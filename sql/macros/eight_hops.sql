-- One row is a `source` with the `target` that up to eight hops lead to. The crawler follows as many redirects.
-- @takes hops
WITH four AS {{ four_hops($hops) }}
SELECT * FROM {{ two_hops(four) }}
