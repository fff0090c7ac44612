-- What each site is about: its five commonest keywords among the pages' top twenty.
WITH counted AS (
    SELECT host, keyword, count(*) AS pages,
        row_number() OVER (PARTITION BY host ORDER BY count(*) DESC, keyword) AS place
    FROM documents JOIN keywords ON keywords.url = documents.url
    WHERE rank <= 20 AND duplicate_of IS NULL
    GROUP BY host, keyword
)

SELECT host, keyword, pages FROM counted WHERE place <= 5 ORDER BY host, place
