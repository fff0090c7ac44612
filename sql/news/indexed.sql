-- One row is an article as a search filters it, with its length in words.
SELECT id, precedence.url, source, time, hash_of(original) AS original, total_uses(index_terms) AS words
FROM precedence JOIN wordings ON wordings.url = precedence.url
