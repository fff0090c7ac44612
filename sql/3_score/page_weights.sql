-- One row is a page with its weight, which is below 1 on a host that has far more pages than the others.
-- Among ten hosts or more, a host counts as twice the others' mean at most. With fewer it is damped less,
-- and a host by itself not at all.
-- @plan pages
WITH hosts AS (
    SELECT coalesce(host, '') AS name, CAST(count(*) AS DOUBLE) AS pages FROM corpus GROUP BY coalesce(host, '')
),

compared AS (
    SELECT name, pages, count(*) OVER () - 1 AS others, sum(pages) OVER () - pages AS their_pages FROM hosts
)

SELECT
    page,
    CASE WHEN $with_host_damping AND others > 0
        THEN power(least(1.0, 2 * their_pages / others / pages), least(1.0, others / 9.0))
        ELSE 1.0
    END AS weight
FROM compared JOIN corpus ON coalesce(host, '') = name
