-- One row is a document whose best topic is a line of $only, if that has any, and no line of $except.
-- A page in which the model knows no word has a tie, and so no best topic.
WITH judged AS (
    SELECT documents.url, coalesce(topic, '') AS topic
    FROM (SELECT url, votes[1]['topic'] AS topic FROM verdicts WHERE votes[1]['score'] > votes[2]['score']) best
    RIGHT JOIN documents ON documents.url = best.url
)

SELECT url
FROM judged
WHERE ($only = '' OR array_has(string_to_array($only, chr(10)), topic))
    AND (topic = '' OR NOT array_has(string_to_array($except, chr(10)), topic))
