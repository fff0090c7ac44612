-- One row is an article of an asked story, with the start of its text: the story's lead first, then as they were surely out.
SELECT
    articles.story_id, articles.url, source, articles.title, published, precision, published_by, may_be_first, author, language, duplicate_of,
    left(text, 400) AS opening, articles.url = asked.url AS is_lead
FROM asked JOIN articles ON articles.story_id = asked.story_id
ORDER BY articles.story_id, is_lead DESC, published_by NULLS LAST, published DESC NULLS LAST, articles.url
