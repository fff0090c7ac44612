-- One row is a form that the documents use, with the `family` of its inflections: its word in the graph, or else its key.
-- Function words and numbers stand alone.
WITH forms AS (
    SELECT
        form, sum(uses) AS uses, coalesce(min(CASE WHEN $with_folding THEN nullif(key, form) END), form) AS key,
        2 * sum(CASE WHEN is_content THEN uses ELSE 0 END) > sum(uses) AS is_content,
        2 * sum(CASE WHEN is_participle THEN uses ELSE 0 END) > sum(uses) AS is_participle
    FROM segment_forms
    GROUP BY form
),

single AS (
    SELECT form, key, word FROM word_forms WHERE word NOT LIKE '% %' AND form NOT LIKE '% %'
),

keyed AS (
    SELECT replace(key, ' ', '') AS key, min(word) AS word FROM single GROUP BY 1
)

SELECT
    forms.*, CASE WHEN is_content THEN coalesce(single.word, keyed.word, forms.key) ELSE forms.form END AS family,
    coalesce(single.word, keyed.word) IS NOT NULL AS is_known
FROM keyed RIGHT JOIN (single RIGHT JOIN forms ON forms.form = single.form) ON keyed.key = forms.key
