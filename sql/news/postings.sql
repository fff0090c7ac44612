-- One row is a term of an article, with its uses. They are sorted, so that a search reads only its own terms.
WITH items AS (
    SELECT id, unnest(index_terms) AS item FROM precedence JOIN wordings ON wordings.url = precedence.url
)

SELECT item >> 16 AS term, CAST(id AS INT) AS id, CAST(item & 65535 AS INT) AS uses FROM items ORDER BY term, id
