-- One row is a seed of a crawl that its server answered.
SELECT DISTINCT url FROM pages WHERE depth = 0 AND status IS NOT NULL
