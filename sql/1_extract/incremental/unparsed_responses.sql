-- One row is a response that no replaced file has a parsed page of.
SELECT responses.* FROM (SELECT fetch_id FROM earlier) done RIGHT ANTI JOIN responses ON responses.fetch_id = done.fetch_id
