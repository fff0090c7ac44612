-- One row is a site's search page, as its current pages name it. Templates that differ only after `?` are one engine.
-- A form without an action gives each page a template of its own, so a site keeps only its three commonest.
WITH sightings AS (
    SELECT parsed_pages.url, fetch_time, unnest(engines) AS engine
    FROM page_status JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
),

targets AS (
    SELECT
        engine['found_by'] AS found_by, engine['target'] AS target, min(engine['charset']) AS charset,
        count(DISTINCT url) AS pages, min(url) AS found_on, max(fetch_time) AS last_seen
    FROM sightings
    GROUP BY 1, 2
),

resolved AS (
    SELECT
        found_by, pages, found_on, last_seen,
        coalesce(described.template, target) AS address,
        CASE WHEN found_by = 'opensearch' THEN described.template ELSE target END AS template,
        CASE WHEN found_by = 'opensearch' THEN target END AS description,
        coalesce(described.charset, targets.charset) AS charset,
        CASE found_by WHEN 'opensearch' THEN 1 WHEN 'searchaction' THEN 2 ELSE 3 END AS preference
    FROM targets LEFT JOIN stored_descriptions described ON described.url = target
),

variants AS (
    SELECT *, row_number() OVER (
        PARTITION BY split_part(address, '?', 1)
        ORDER BY date_trunc('day', last_seen) DESC, preference, pages DESC, length(address), address, description
    ) AS variant
    FROM resolved
),

ranked AS (
    SELECT *, row_number() OVER (
        PARTITION BY split_part(address, '/', 3)
        ORDER BY date_trunc('day', last_seen) DESC, pages DESC, length(address), address
    ) AS place
    FROM variants
    WHERE variant = 1
)

SELECT
    regexp_replace(split_part(address, '/', 3), ':\d+$', '') AS host,
    template, found_by, description, charset, pages, found_on, last_seen
FROM ranked
WHERE place <= 3
