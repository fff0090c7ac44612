-- One row is a document that shares 80% of its shingles with one of a higher precedence, which is at `like_url`.
-- Of the documents that agree on a band of their MinHash signatures, each is compared with the first alone.
-- @takes signatures
WITH originals AS (
    SELECT exact_duplicates.url, precedence, signature
    FROM exact_duplicates JOIN $signatures signed ON signed.url = exact_duplicates.url
    WHERE exact_duplicates.url = kept_url AND signature IS NOT NULL
),

banded AS (
    SELECT precedence, unnest(minhash_bands(signature)) AS band FROM originals
),

shared_bands AS (
    SELECT band, min(precedence) AS leader FROM banded GROUP BY band HAVING count(*) > 1
),

suspects AS (
    SELECT DISTINCT precedence AS copy, leader
    FROM shared_bands JOIN banded ON banded.band = shared_bands.band
    WHERE leader < precedence
)

SELECT own.url, first_value(other.url ORDER BY leader) AS like_url
FROM suspects
JOIN originals own ON own.precedence = suspects.copy
JOIN originals other ON other.precedence = leader
WHERE resemblance(own.signature, other.signature) >= 0.8
GROUP BY own.url
