-- One row is one of the $limit most important stories.
SELECT
    CAST(row_number() OVER (ORDER BY importance DESC, articles DESC, story_id) AS BIGINT) AS rank,
    story_id, title, sources, articles, date_trunc('second', last_seen) AS last_seen, round(importance, 4) AS importance, url
FROM stories
ORDER BY rank
LIMIT $limit
