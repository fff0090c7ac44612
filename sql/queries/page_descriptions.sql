-- One row is a picture of the document at $url, with its description.
SELECT image_url AS url, description FROM descriptions WHERE descriptions.url = $url ORDER BY image_url
