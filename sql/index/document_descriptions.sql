-- One row is a document with the descriptions of its pictures, each as a paragraph.
SELECT url, string_agg(description, chr(10) || chr(10) ORDER BY image_url) AS descriptions FROM indexed_descriptions GROUP BY url
