-- The one row is how many parsed pages need candidates, and whether their file had some before.
SELECT count(*) AS pages, $had_some AS had_some FROM pages_to_score
