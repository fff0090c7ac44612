-- One row is an article with the earliest of its copies, which may be itself.
-- A reprint of a reprint leads to the original. Past four steps it has drifted, and is an original itself.
WITH hops AS (
    SELECT id AS source, like_id AS target FROM reprints
),
ends AS (
    SELECT chains.source AS id, chains.target AS like_id
    FROM {{ four_hops(hops) }} chains LEFT ANTI JOIN hops ON hops.source = chains.target
)
SELECT own.* EXCEPT (first_id), kept.url AS original
FROM article_ids own
LEFT JOIN ends ON ends.id = own.first_id
JOIN article_ids kept ON kept.id = coalesce(like_id, own.first_id)
