-- One row is a reading whose earlier candidates, if it had any, no longer hold.
SELECT wanted.*
FROM (SELECT DISTINCT crawl, fetch_time, variant FROM earlier) done
RIGHT ANTI JOIN wanted ON wanted.crawl = done.crawl AND wanted.fetch_time = done.fetch_time AND wanted.variant = done.variant
