-- One row is a segment, with how many of its documents still count. Those that are in none have a row too.
SELECT segment, count(*) AS documents FROM current_documents GROUP BY segment
