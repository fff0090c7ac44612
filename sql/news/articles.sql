-- One row is a news article.
-- @materialize table
-- @plan pages
SELECT
    article_texts.url, article_texts.source, title, text, published, story_id, duplicate_of, author, picture, language,
    precision, published_by, may_be_first, article_texts.appeared
FROM (story_ids JOIN cluster_members ON cluster_members.group_id = story_ids.group_id) JOIN article_texts ON article_texts.url = cluster_members.url
