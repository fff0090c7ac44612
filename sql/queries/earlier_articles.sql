-- One row is an article of a build that kept no precision, with the columns that follow from taking midnight for a day.
WITH guessed AS (
    SELECT *, CASE published = date_trunc('day', published) WHEN true THEN 'day' WHEN false THEN 'time' END AS precision FROM articles
),

bounded AS (
    SELECT *, {{ date_end(published, precision) }} AS published_by, published AS appeared FROM guessed
),

firsts AS (
    SELECT story_id AS own_story, min(published_by) AS first_by FROM bounded GROUP BY story_id
)

SELECT * EXCEPT (own_story, first_by), coalesce(published <= first_by, true) AS may_be_first FROM firsts JOIN bounded ON story_id = own_story
