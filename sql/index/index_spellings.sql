-- One row is a spelling that leads to a word: one of its forms, or else its lemma or the key that an unseen form would have.
-- @materialize internal
-- @access lookup
WITH guesses AS (
    SELECT word AS spelling, word FROM index_forms WHERE word <> form
    UNION ALL
    SELECT key AS spelling, word FROM index_forms WHERE key <> form
)

SELECT form AS spelling, word, true AS is_form FROM index_forms
UNION ALL
SELECT spelling, min(word) AS word, false AS is_form FROM guesses GROUP BY spelling
ORDER BY spelling
