-- One row is a word of one snapshot, with an id and a spelling that hold for both. The newer spelling wins.
WITH by_key AS (
    SELECT key, min(word) AS word FROM new_words GROUP BY key
),

named AS (
    SELECT true AS is_new, word AS own, word FROM new_words
    UNION ALL
    SELECT false, old_words.word AS own, coalesce(new_spellings.word, by_key.word, old_words.word)
    FROM old_words
    LEFT JOIN new_spellings ON spelling = old_words.word
    LEFT JOIN by_key ON by_key.key = old_words.key
)

SELECT *, CAST(dense_rank() OVER (ORDER BY word) AS BIGINT) AS id FROM named
