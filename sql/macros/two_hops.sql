-- One row is a `source` with the `target` that two hops lead to, or one hop where its chain ends there.
-- This is one round of pointer doubling.
-- @takes hops
SELECT a.source, coalesce(b.target, a.target) AS target FROM $hops a LEFT JOIN $hops b ON b.source = a.target
