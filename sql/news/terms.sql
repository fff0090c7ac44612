-- One row is an article that is no copy, with its time in seconds and its terms.
SELECT
    id, to_unixtime(reports.time) AS seconds,
    story_terms(CASE WHEN has_title THEN title END, text, language) AS terms
FROM precedence JOIN reports ON reports.url = precedence.url
WHERE original = precedence.url
