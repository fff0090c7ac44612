-- One row is a URL: its latest fetch, why it is no document, and what it duplicates.
-- @materialize internal
-- @stored_as standing
SELECT * FROM {{ status_by(near_duplicates) }}
