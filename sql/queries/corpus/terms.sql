-- One row is a word of the extraction that is no single form of the index, and so may be a term.
SELECT DISTINCT word_forms.word FROM word_forms LEFT ANTI JOIN index_forms ON index_forms.word = word_forms.word ORDER BY 1
