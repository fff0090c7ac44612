-- One row is a news article.
SELECT reports.url, reports.source, title, text, published, story_id, duplicate_of, author, picture, language
FROM (story_ids JOIN placed ON placed.group_id = story_ids.group_id) JOIN reports ON reports.url = placed.url
