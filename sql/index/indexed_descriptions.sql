-- One row is a picture's description, by which a search finds its document. With `image_url`, `forget` can tell whose it is.
-- @materialize internal
SELECT url, image_url, description FROM descriptions
