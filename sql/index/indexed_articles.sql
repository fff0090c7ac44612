-- One row is an article as a search filters and lists it, with the place of its tokens. Copies share an `original`.
-- @materialize internal
SELECT
    id AS document, articles.url, title, articles.source AS host, language, time, date_trunc('second', published) AS published,
    story_id, original, segment, start, title_tokens, tokens, words
FROM search_documents JOIN new_documents ON new_documents.url = search_documents.url JOIN articles ON articles.url = search_documents.url
ORDER BY document
