-- One row is one end of a link, with its evidence. A graph of counts alone has none.
SELECT page, other, 0.0 AS evidence FROM link_ends
