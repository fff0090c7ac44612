-- One row is a term of an article, with its uses. They are sorted, so that a search reads only its own terms.
-- It comes last, so that the texts have made room for its sort.
-- @materialize internal
-- @access lookup
-- @after articles stories languages
WITH items AS (
    SELECT id, unnest(index_terms) AS item FROM originals JOIN article_features ON article_features.url = originals.url
)

SELECT item >> 16 AS term, CAST(id AS INT) AS id, CAST(item & 65535 AS INT) AS uses FROM items ORDER BY term, id
