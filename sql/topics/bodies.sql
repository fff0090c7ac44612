-- One row is an unseen file, with its bytes.
SELECT digest, images.url, truncated, body
FROM unseen JOIN images ON images.fetch_time = unseen.fetch_time AND images.url = unseen.url
