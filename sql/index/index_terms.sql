-- One row is a term that a search may add to a query, with its commonest form and the number of texts that have it.
-- Function words and numbers are none, and a term of one text could lead to no other.
-- @materialize internal
WITH forms AS (
    SELECT terms AS term, form, sum(uses) AS uses, sum(firsts) AS documents, sum(CASE WHEN is_content THEN uses ELSE -uses END) AS content
    FROM segment_forms
    WHERE terms NOT LIKE '% %'
    GROUP BY terms, form
)

SELECT term, first_value(form ORDER BY uses DESC, form) AS form, sum(documents) AS documents
FROM forms
GROUP BY term
HAVING sum(content) > 0 AND sum(documents) > 1
ORDER BY term
