-- One row is a page with its bag, which here has the counts alone. It is made for one range of pages at a time.
-- @reads page_loads
-- @rust src/stages/graph/page_ranges.rs
SELECT page, bag FROM page_counts
