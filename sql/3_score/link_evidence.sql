-- One row is one end of a link, with the evidence that each fresh keyword of the other end has for it.
-- A link counts 1 / √(degree · degree), so a hub's links count for little.
-- @plan as_written
SELECT link_ends.page, other, theirs.amount / sqrt(own.degree * theirs.degree) AS evidence
FROM fresh_words own
JOIN (fresh_words theirs JOIN link_ends ON other = theirs.page) ON link_ends.page = own.page
