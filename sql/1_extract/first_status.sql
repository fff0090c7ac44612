-- One row is a URL, as in `page_status`, but with every suspected duplicate taken for one.
-- `repeated_blocks` goes by this, so that copies do not make their own text look repeated.
SELECT * FROM {{ status_by(suspected_duplicates) }}
