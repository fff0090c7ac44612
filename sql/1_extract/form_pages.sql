-- One row is an open form with the pages that use it, among a sample of 10,000 at most.
-- Each is a hash of its URL, whose lowest byte holds the uses.
-- @plan as_written
-- @skip_if_empty open_forms
WITH sample AS (
    SELECT fetch_id, hash_of(url) & -256 AS page FROM document_variants WHERE is_original ORDER BY page LIMIT 10000
),

uses AS (
    SELECT form, array_agg(page + least(uses, 255)) AS pages
    FROM sample JOIN content_candidates ON content_candidates.fetch_id = sample.fetch_id
    WHERE first_key IS NULL
    GROUP BY form
)

SELECT open_forms.*, pages FROM open_forms LEFT JOIN uses ON uses.form = open_forms.form
