-- One row is one of the 15 phrases that best say what a document is about, or one of a record's own keywords.
-- A phrase that many documents have says less about each. `score` is between 0 and 1.
-- @materialize table
-- @plan as_written
WITH own AS (
    SELECT fetch_id, is_original, key, coalesce(chosen, alias_of, lemma, lower(form)) AS phrase, salience, place
    FROM (SELECT form AS open_form, lemma, alias_of, is_stopped FROM lemmas) RIGHT JOIN content_candidates ON open_form = form
    WHERE (salience IS NOT NULL OR (place IS NOT NULL AND weight IS NULL)) AND is_stopped IS NOT TRUE
),

spread AS (
    SELECT key, count(*) AS pages FROM own WHERE is_original GROUP BY key HAVING count(*) > 1
),

-- A few documents on one subject cannot tell its phrases from those that say nothing.
corpus AS (
    SELECT count(*) + 50 AS size FROM document_variants WHERE is_original
),

weighed AS (
    SELECT
        fetch_id, phrase, min(place) AS place,
        max(salience - coalesce(0.15 * ln(pages) + 3.0 * pages / size, 0)) AS odds
    FROM (SELECT * FROM corpus CROSS JOIN spread) spread RIGHT JOIN own ON own.key = spread.key
    GROUP BY fetch_id, phrase
),

ranked AS (
    SELECT *, row_number() OVER (PARTITION BY fetch_id ORDER BY odds DESC, place, phrase) AS rank FROM weighed
)

SELECT url, phrase, CAST(rank AS INT) AS rank, round(1 / (1 + exp(1.5 - odds)), 4) AS score
FROM document_variants JOIN ranked ON ranked.fetch_id = document_variants.fetch_id
WHERE rank <= 15 OR odds IS NULL
