-- One row is an edge: a pair, spelt out and scored.
-- The log-likelihood of a count c, where chance expects e, is c·ln(c/e) − (c − e) if c > e, and else 0.
-- A page has many links that all repeat its words, so link evidence is scaled by $link_share.
WITH expected AS (
    SELECT
        s.word AS source, t.word AS target, page_count, link_count,
        CAST(s.pages AS DOUBLE) * t.pages / $documents AS on_pages,
        CAST(s.link_ends AS DOUBLE) * t.link_ends / $link_ends AS on_links
    FROM vocabulary t
    JOIN (vocabulary s JOIN pairs ON pairs.source = s.id) ON pairs.target = t.id
),

evidence AS (
    SELECT
        source, target, page_count, link_count,
        CASE WHEN page_count > on_pages
            THEN page_count * ln(page_count / on_pages) - (page_count - on_pages) ELSE 0.0
        END AS from_pages,
        CASE WHEN link_count > on_links
            THEN link_count * ln(link_count / on_links) - (link_count - on_links) ELSE 0.0
        END AS from_links
    FROM expected
)

SELECT
    source, target, page_count, link_count,
    page_count + link_count AS weight,
    CASE WHEN $counts_only
        THEN CAST(page_count + link_count AS DOUBLE)
        ELSE round(from_pages + from_links * $link_share, 3)
    END AS score
FROM evidence
