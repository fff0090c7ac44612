-- One row is a page with the ids of its keywords that are in the graph.
-- @plan as_written
SELECT page, array_agg(id) AS words FROM vocabulary JOIN page_keywords ON keyword = word GROUP BY page
