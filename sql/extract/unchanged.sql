-- One row is an earlier candidate that still holds.
SELECT earlier.*
FROM wanted
RIGHT SEMI JOIN earlier
    ON earlier.crawl = wanted.crawl AND earlier.fetch_time = wanted.fetch_time AND earlier.variant = wanted.variant
