-- One row is a document that has the words 1 and 2 of `lexicon` as keywords.
SELECT url FROM lexicon JOIN keywords ON keyword = spelling WHERE id > 0 GROUP BY url HAVING min(id) < max(id)
