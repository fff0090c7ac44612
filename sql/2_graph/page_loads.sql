-- One row is a page with the bytes of the bags that are added up for it: its own, and those of linked pages.
WITH sizes AS (
    SELECT page, 24 * CAST(cardinality(words) AS BIGINT) AS bytes FROM page_words
),

bags AS (
    SELECT page, bytes FROM sizes
    UNION ALL
    SELECT link_ends.page, bytes FROM sizes JOIN link_ends ON link_ends.other = sizes.page
)

SELECT page AS id, sum(bytes) AS bytes FROM bags GROUP BY page
