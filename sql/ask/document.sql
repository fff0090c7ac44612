-- The one row, if any, is the document that a link to the URL whose key is $key leads to.
SELECT standing.url FROM targets JOIN standing ON standing.url = targets.url WHERE targets.key = $key AND problem IS NULL
