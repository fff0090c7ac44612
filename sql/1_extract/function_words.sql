-- One row is a function word of a language that has no stop list: a word of 30% of its documents that is
-- no name and is spread evenly over them. `evenness` is 1 if its uses are shared out just as all words' are.
-- That takes five documents of real prose, and never more than a tenth of their words.
-- If most of its uses are in that language, the rest are probably quotations, and it goes `everywhere`.
-- @plan as_written
WITH uses AS (
    SELECT coalesce(page_language, '') AS code, url, form, uses, capitals, lacks_stop_list
    FROM document_candidates
    WHERE coalesce(page_language, '') <> 'en' AND is_original AND first_key IS NULL AND chosen IS NULL
),

pages AS (
    SELECT code, url, sum(uses) AS size, count(*) AS words, bool_or(lacks_stop_list) AS lacks_stop_list
    FROM uses
    GROUP BY code, url
),

languages AS (
    SELECT code, count(*) AS documents, CAST(sum(size) AS DOUBLE) AS size
    FROM pages
    GROUP BY code
    HAVING count(*) >= 5 AND avg(words) >= 20 AND 2 * count(*) FILTER (WHERE lacks_stop_list) > count(*)
),

shares AS (
    SELECT
        uses.code, form, uses, capitals, documents,
        pages.size / languages.size AS of_all_words,
        uses / CAST(sum(uses) OVER (PARTITION BY uses.code, form) AS DOUBLE) AS of_its_uses
    FROM languages JOIN uses ON uses.code = languages.code JOIN pages ON pages.url = uses.url
),

words AS (
    SELECT
        code, form, documents, count(*) AS pages, sum(uses) AS uses, sum(capitals) < 0.5 * sum(uses) AS is_common,
        sum(CAST(1e9 * least(of_all_words, of_its_uses) AS BIGINT)) / 1e9 AS evenness
    FROM shares
    GROUP BY code, form, documents
),

ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY code ORDER BY evenness DESC, form) AS place,
        count(*) OVER (PARTITION BY code) AS vocabulary
    FROM words
),

inferred AS (
    SELECT code, form, uses FROM ranked
    WHERE pages >= 0.3 * documents AND evenness >= 0.5 AND is_common AND place <= vocabulary / 10
)

SELECT code, inferred.form, inferred.uses >= 0.75 * sum(document_candidates.uses) AS everywhere
FROM inferred JOIN document_candidates ON document_candidates.form = inferred.form
GROUP BY code, inferred.form, inferred.uses
