-- One row is a form whose word the corpus or a dictionary has to tell: one that is in none of the $settled_languages.
-- The user's words are among them, to gather their other forms. In a huge corpus, the rarest stay as they are.
SELECT form, language, key, uses, capitals, lowers
FROM (SELECT count(*) AS documents FROM document_variants) CROSS JOIN forms
WHERE $with_folding AND NOT array_has(string_to_array($settled_languages, ' '), language)
    AND first_key IS NULL AND NOT is_given AND pages >= documents / 50000
