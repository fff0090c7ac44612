-- One row is two words with how often they meet. This is the definition of an edge's counts and of its weight.
-- `2_graph/` gives the same counts far faster, and a test holds the two equal when nothing is pruned.
-- Try it: wordloom sql sql/edges.sql
WITH uses AS (
    SELECT url, keyword FROM keywords JOIN documents USING (url) WHERE duplicate_of IS NULL
),
meetings AS (
    -- Both are keywords of one page.
    SELECT a.keyword AS source, b.keyword AS target, 1 AS on_page, 0 AS across_link
    FROM uses a JOIN uses b ON b.url = a.url AND a.keyword < b.keyword
    UNION ALL
    -- One is a keyword of a page, and the other of a page that its main content links to.
    SELECT least(a.keyword, b.keyword), greatest(a.keyword, b.keyword), 0, 1
    FROM links JOIN uses a ON a.url = source_url JOIN uses b ON b.url = target_url
    WHERE in_content AND source_url <> target_url AND a.keyword <> b.keyword
)
SELECT source, target, sum(on_page) AS page_count, sum(across_link) AS link_count, count(*) AS weight
FROM meetings
GROUP BY source, target
