-- One row is a document with its pictures. `digest` changes with its fetch, its edits, and what is seen of its pictures.
WITH described AS (
    SELECT DISTINCT content_digest, description FROM descriptions WHERE model = $vision_model
),

seen AS (
    SELECT
        fetch_id,
        array_agg(
            named_struct('url', url, 'caption', caption, 'sights', sights, 'description', description, 'problem', problem) ORDER BY url
        ) AS pictures,
        bit_xor(hash_of(concat(url, picture_labels.digest, description))) AS pictures_digest
    FROM described
    RIGHT JOIN (picture_labels RIGHT JOIN page_pictures ON page_pictures.digest = picture_labels.digest) ON page_pictures.digest = content_digest
    GROUP BY fetch_id
),

kept AS (
    SELECT url, page_status.fetch_id, repeated, edits, variant
    FROM page_edits RIGHT JOIN page_status ON page_status.fetch_id = page_edits.fetch_id
    WHERE problem IS NULL
)

SELECT url, kept.fetch_id, repeated, edits, pictures, hash_of(concat(kept.fetch_id, ' ', variant, ' ', pictures_digest)) AS digest
FROM seen RIGHT JOIN kept ON kept.fetch_id = seen.fetch_id
