-- One row is a form that $form may be a slip for or a part of, the commonest first.
SELECT form
FROM index_forms
WHERE CASE WHEN abs(length(form) - length($form)) <= 2 THEN levenshtein(form, $form) <= 2 ELSE false END OR starts_with(form, $form || '-')
ORDER BY uses DESC, form
LIMIT 200
