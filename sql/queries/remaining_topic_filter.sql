-- One row is a URL that passed a snapshot's filters, and has not been forgotten since.
SELECT url FROM topic_filter WHERE url IN (SELECT url FROM documents)
