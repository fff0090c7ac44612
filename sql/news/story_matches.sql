-- One row is a group and a story of the last build that share articles.
SELECT group_id, story_id, count(*) AS shared
FROM last_articles JOIN cluster_members ON cluster_members.url = last_articles.url
GROUP BY group_id, story_id
