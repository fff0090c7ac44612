-- One row is an article with the earliest of its copies, which may be itself.
-- A reprint of a reprint leads to the original. Past four steps it has drifted, and is an original itself.
WITH two_steps AS (
    SELECT a.id, coalesce(b.like_id, a.like_id) AS like_id FROM reprints a LEFT JOIN reprints b ON b.id = a.like_id
),

four_steps AS (
    SELECT a.id, coalesce(b.like_id, a.like_id) AS like_id FROM two_steps a LEFT JOIN two_steps b ON b.id = a.like_id
),

ends AS (
    SELECT a.id, a.like_id FROM four_steps a LEFT ANTI JOIN reprints b ON b.id = a.like_id
)

SELECT own.url, own.source, own.time, own.id, kept.url AS original
FROM numbered own
LEFT JOIN ends ON ends.id = own.first_id
JOIN numbered kept ON kept.id = coalesce(like_id, own.first_id)
