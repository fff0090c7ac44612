-- One row is a new picture, with its bytes.
-- @materialize view
SELECT digest, images.url, truncated, body
FROM new_pictures JOIN images ON images.fetch_time = new_pictures.fetch_time AND images.url = new_pictures.url
