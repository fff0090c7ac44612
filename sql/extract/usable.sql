-- One row is a candidate that is no function word of its document's language.
SELECT proposed.*
FROM function_words RIGHT ANTI JOIN proposed ON proposed.form = function_words.form AND coalesce(language, '') = code
