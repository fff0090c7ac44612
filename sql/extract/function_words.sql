-- One row is the key of a function word in a language that has no stop list: a word of 40% of its documents
-- that is no name. That takes five documents of real prose, and never more than a tenth of their words.
WITH languages AS (
    SELECT coalesce(language, '') AS code, count(*) AS documents
    FROM proposed
    WHERE counts AND place = 0
    GROUP BY coalesce(language, '')
    HAVING count(*) >= 5 AND 2 * count(*) FILTER (WHERE lacks_stop_list) > count(*)
),

words AS (
    SELECT code, key, documents, count(place) AS pages, sum(uses) AS uses, sum(capitals) AS capitals
    FROM languages JOIN proposed ON coalesce(language, '') = code
    WHERE code <> 'en' AND counts AND first_key IS NULL AND chosen IS NULL
    GROUP BY code, key, documents
),

ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY code ORDER BY pages DESC, uses DESC, key) AS place,
        count(*) OVER (PARTITION BY code) AS vocabulary,
        sum(pages) OVER (PARTITION BY code) / documents AS words_per_document
    FROM words
)

SELECT DISTINCT key
FROM ranked
WHERE pages >= 0.4 * documents AND 2 * capitals < uses AND place <= vocabulary / 10 AND words_per_document >= 20
