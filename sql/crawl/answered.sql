-- One row is a fetch whose URL needs no other.
SELECT key, status < 300 AND redirect_to IS NULL AS is_page FROM answers WHERE complete
