-- One row is one of a document's $top best topics; with $only_new, of those that its metadata does not name.
-- @materialize table
WITH items AS (
    SELECT url, unnest(CASE WHEN $only_new THEN votes ELSE array_slice(votes, 1, $top) END) AS vote FROM predictions
),

ranked AS (
    SELECT
        url, vote['topic'] AS topic,
        CAST(row_number() OVER (PARTITION BY url ORDER BY vote['score'] DESC, vote['topic']) AS BIGINT) AS rank,
        vote['score'] AS score, vote['confident'] AS confident
    FROM items
    WHERE NOT ($only_new AND vote['is_named'])
)

SELECT * FROM ranked WHERE rank <= $top ORDER BY url, rank
