-- One row is a spelling of either snapshot. Both are read with all of these, so a word that one pruned still counts there.
WITH spelt AS (
    SELECT spelling, id, is_new FROM names JOIN new_spellings ON new_spellings.word = own WHERE is_new
    UNION ALL
    SELECT spelling, id, is_new FROM names JOIN old_spellings ON old_spellings.word = own WHERE NOT is_new
)

SELECT spelling, first_value(id ORDER BY is_new DESC, id) AS id FROM spelt GROUP BY spelling
