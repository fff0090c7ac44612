-- The one row is the commonest keyword that begins or ends with $word, unless that has one of `their_forms` itself.
SELECT keyword
FROM keywords
WHERE (starts_with(keyword, $word || ' ') OR ends_with(keyword, ' ' || $word)) AND (SELECT count(*) FROM their_forms) = 0
GROUP BY keyword
ORDER BY count(*) DESC, keyword
LIMIT 1
