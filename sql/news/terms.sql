-- One row is an article that is no copy, with its time in seconds and its terms.
SELECT id, to_unixtime(time) AS seconds, terms
FROM precedence JOIN wordings ON wordings.url = precedence.url
WHERE original = precedence.url
