-- One row is a document that is in none of the segments that stay.
SELECT url FROM kept_segments RIGHT ANTI JOIN current_documents ON segment = number
