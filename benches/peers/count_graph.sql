-- The count graph in SQL that DuckDB and Spark both take. Reads `kw` (url, keyword) and `ln` (source_url, target_url).
-- Neighbours' keywords are added up for each page before they meet its own, and strings are attached last.
WITH vocabulary AS (
    SELECT keyword, CAST(row_number() OVER (ORDER BY keyword) AS INT) AS id
    FROM kw
    GROUP BY keyword
    HAVING count(*) >= 3
),

numbered AS (
    SELECT url, CAST(row_number() OVER (ORDER BY url) AS INT) AS page FROM kw GROUP BY url
),

own AS (
    SELECT /*+ BROADCAST(vocabulary, numbered) */ page, id FROM kw JOIN vocabulary USING (keyword) JOIN numbered USING (url)
),

ends AS (
    SELECT /*+ BROADCAST(a, b) */ a.page, b.page AS other
    FROM (SELECT source_url AS here, target_url AS there FROM ln UNION ALL SELECT target_url, source_url FROM ln) both_ways
    JOIN numbered a ON a.url = here
    JOIN numbered b ON b.url = there
),

seen AS (
    SELECT page, id, CAST(sum(on_page) AS INT) AS on_page, CAST(sum(by_link) AS INT) AS by_link
    FROM (
        SELECT page, id, 1 AS on_page, 0 AS by_link FROM own
        UNION ALL
        SELECT /*+ BROADCAST(own) */ ends.page, id, 0, 1 FROM ends JOIN own ON own.page = ends.other
    ) sightings
    GROUP BY page, id
),

-- Shared out and sorted by word, Spark's rows need no second shuffle, and its hash table stays warm.
pairs AS (
    SELECT /*+ BROADCAST(seen) */ word.id AS low, seen.id AS high, sum(on_page) AS pages, sum(by_link) AS links
    FROM (SELECT * FROM own /* CLUSTER BY id */) word JOIN seen ON seen.page = word.page AND seen.id > word.id
    GROUP BY word.id, seen.id
)

SELECT /*+ BROADCAST(a, b) */
    a.keyword AS source, b.keyword AS target,
    CAST(pages AS BIGINT) AS page_count, CAST(links AS BIGINT) AS link_count, CAST(pages + links AS BIGINT) AS weight
FROM pairs JOIN vocabulary a ON a.id = low JOIN vocabulary b ON b.id = high
