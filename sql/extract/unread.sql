-- One row is an answer that no replaced file has a reading of.
SELECT answers.* FROM (SELECT fetch_id FROM earlier) done RIGHT ANTI JOIN answers ON answers.fetch_id = done.fetch_id
