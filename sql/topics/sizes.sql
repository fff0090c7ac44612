-- One row is a topic, with the documents whose best it is; in a tie, none is. The largest come first.
SELECT votes[1]['topic'] AS topic, count(*) AS documents, count(*) FILTER (WHERE votes[1]['confident']) AS confident
FROM verdicts
WHERE votes[1]['score'] > votes[2]['score']
GROUP BY 1
ORDER BY documents DESC, topic
