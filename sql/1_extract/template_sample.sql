-- One row is one of the 300 pages of a site from which its templates are learnt.
-- The families of like trees give eight each, the largest first, and then take turns, so that a new design is learnt while it is still rare.
WITH pages AS (
    SELECT parsed_pages.fetch_id, coalesce(host, '') AS site, family, hash_of(page_status.url) AS lot
    FROM page_status JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
    WHERE page_status.problem IS NULL AND duplicate_of IS NULL AND family IS NOT NULL AND NOT is_item AND $with_templates
),

in_families AS (
    SELECT
        fetch_id, site, lot,
        count(*) OVER (PARTITION BY site, family) AS members,
        row_number() OVER (PARTITION BY site, family ORDER BY lot) AS turn
    FROM pages
),

claims AS (
    SELECT fetch_id, site, lot, turn, CASE WHEN members >= 5 AND turn <= 8 THEN members ELSE 0 END AS claim FROM in_families
),

ranked AS (
    SELECT
        fetch_id, site,
        count(*) OVER (PARTITION BY site) AS documents,
        row_number() OVER (PARTITION BY site ORDER BY claim DESC, turn, lot) AS place
    FROM claims
)

SELECT fetch_id, site FROM ranked WHERE place <= 300 AND documents >= 5
