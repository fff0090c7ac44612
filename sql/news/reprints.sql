-- One row is an article that shares much of its text with an earlier one, as a wire report does after a desk has cut and edited it.
-- One source's reports may follow a form, as results and forecasts do, so they have to share more.
-- Two sources may follow one form too, so a copy also keeps the names and numbers of the lead.
WITH signed AS (
    SELECT id, article_ids.url, source, signature
    FROM article_ids JOIN article_features ON article_features.url = article_ids.url
    WHERE id = first_id AND signature IS NOT NULL
),

banded AS (
    SELECT id, unnest(minhash_bands(signature, 3)) AS band FROM signed
),

shared_bands AS (
    SELECT band, min(id) AS leader FROM banded GROUP BY band HAVING count(*) > 1
),

suspects AS (
    SELECT DISTINCT id, leader FROM shared_bands JOIN banded ON banded.band = shared_bands.band WHERE leader < id
),

alike AS (
    SELECT own.id, leader, own.url, other.url AS leader_url
    FROM suspects
    JOIN signed own ON own.id = suspects.id
    JOIN signed other ON other.id = leader
    WHERE resemblance(own.signature, other.signature) >= CASE WHEN own.source = other.source THEN 0.8 ELSE 0.4 END
)

SELECT id, min(leader) AS like_id
FROM alike
JOIN article_features own ON own.url = alike.url
JOIN article_features other ON other.url = leader_url
WHERE shared_particulars(own.terms, other.terms) > 0.7
GROUP BY id
