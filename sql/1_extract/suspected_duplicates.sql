-- One row is a document that looks like another, going by all of its text.
SELECT * FROM {{ lookalikes(latest_fetches) }}
