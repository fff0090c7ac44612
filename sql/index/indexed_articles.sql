-- One row is an article as a search filters and lists it, with the place of its tokens. Copies share an `original`.
-- @materialize internal
SELECT
    id AS document, own.url, title, source AS host, language, time, date_trunc('second', published) AS published, precision,
    story_id, original, digest,
    coalesce(fresh.segment, own.segment) AS segment, coalesce(fresh.start, own.start) AS start,
    coalesce(fresh.title_tokens, own.title_tokens) AS title_tokens,
    coalesce(fresh.tokens, own.tokens) AS tokens, coalesce(fresh.words, own.words) AS words
FROM new_documents fresh RIGHT JOIN current_documents own ON own.url = fresh.url JOIN articles ON articles.url = own.url
ORDER BY document
