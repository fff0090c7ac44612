-- One row is a document whose best topic is a line of $only, if that has any, and no line of $except.
-- @stored_as topical
WITH judged AS (
    SELECT documents.url, coalesce(topic, '') AS topic
    FROM (SELECT url, votes[1]['topic'] AS topic FROM predictions WHERE {{ has_best_topic(votes) }}) best
    RIGHT JOIN documents ON documents.url = best.url
)

SELECT url
FROM judged
WHERE ($only = '' OR array_has(string_to_array($only, chr(10)), topic))
    AND (topic = '' OR NOT array_has(string_to_array($except, chr(10)), topic))
