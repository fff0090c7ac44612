-- One row is a document with its pictures. `digest` changes with its fetch, its revision, and what is seen of its pictures.
WITH seen AS (
    SELECT
        fetch_id,
        array_agg(named_struct('url', url, 'caption', caption, 'sights', sights, 'problem', problem) ORDER BY url) AS pictures,
        bit_xor(hash_of(concat(url, sightings.digest))) AS pictures_digest
    FROM sightings RIGHT JOIN shown ON shown.digest = sightings.digest
    GROUP BY fetch_id
),

kept AS (
    SELECT url, standing.fetch_id, repeated, edits, variant
    FROM revisions RIGHT JOIN standing ON standing.fetch_id = revisions.fetch_id
    WHERE problem IS NULL
)

SELECT url, kept.fetch_id, repeated, edits, pictures, hash_of(concat(kept.fetch_id, ' ', variant, ' ', pictures_digest)) AS digest
FROM seen RIGHT JOIN kept ON kept.fetch_id = seen.fetch_id
