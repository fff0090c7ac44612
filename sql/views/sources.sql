-- One row is a source of news. A week without success makes it dead, and a month without an item quiet.
SELECT
    url, without_www(host) AS source, coalesce(name, title) AS name, kind, feed, section_urls AS sections,
    CASE
        WHEN NOT is_listed THEN 'unlisted'
        WHEN last_poll IS NULL THEN 'new'
        WHEN failures >= 5 AND coalesce(last_success < last_poll - INTERVAL '7 days', true) THEN 'dead'
        WHEN failures > 0 THEN 'failing'
        WHEN coalesce(last_item < last_poll - INTERVAL '30 days', true) THEN 'quiet'
        ELSE 'ok'
    END AS health,
    items, failures, error,
    date_trunc('second', last_item) AS last_item,
    date_trunc('second', last_poll) AS last_poll,
    date_trunc('second', last_success) AS last_success,
    date_trunc('second', next_poll) AS next_poll
FROM stored_sources
