-- One row is a document of the index. Its `tokens` begin at `start` in its `segment`, and `words` of them are no breaks.
-- Its `title_tokens` stand before them, and its `description_tokens` before those. `document` is its place in a concordance.
-- @materialize internal
SELECT
    CAST(row_number() OVER (ORDER BY published NULLS LAST, own.url) AS BIGINT) AS document,
    own.url, title, host, language, published, fetch_id, variant,
    coalesce(fresh.segment, own.segment) AS segment, coalesce(fresh.start, own.start) AS start,
    coalesce(fresh.description_tokens, own.description_tokens) AS description_tokens,
    coalesce(fresh.title_tokens, own.title_tokens) AS title_tokens,
    coalesce(fresh.tokens, own.tokens) AS tokens, coalesce(fresh.words, own.words) AS words
FROM new_documents fresh RIGHT JOIN current_documents own ON own.url = fresh.url
