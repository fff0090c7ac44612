-- One cell's part of a log-likelihood ratio, which is twice their sum.
-- @takes observed, expected
CASE WHEN ($observed) > 0 THEN ($observed) * ln(($observed) / ($expected)) ELSE 0 END
