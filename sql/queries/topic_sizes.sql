-- One row is a topic, with the documents whose best it is. The largest come first.
SELECT votes[1]['topic'] AS topic, count(*) AS documents, count(*) FILTER (WHERE votes[1]['confident']) AS confident
FROM predictions
WHERE {{ has_best_topic(votes) }}
GROUP BY 1
ORDER BY documents DESC, topic
