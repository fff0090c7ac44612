-- One row is one of the user's aliases, in lower case, with its word.
SELECT item['alias'] AS alias, item['word'] AS word, item['is_capitals'] AS is_capitals
FROM (SELECT unnest(listed_aliases($rules, $language)) AS item)
WHERE item['alias'] <> item['word']
