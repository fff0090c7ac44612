-- One row is a passage with its bag. Each of its words is 1 in `passages`, and has this in `passage_evidence`:
--
--     share · √(page's weight · block's weight) · n^−0.2
--
-- The share is 1 in a sentence that was not said before, 0.3 in the title or heading above the passage, and else 0.
-- A block's weight is 3 for a title, 2 for a heading, 1 for prose, 0.5 for a caption or table, and 0 for code or a label.
-- n is the page's passages that have the word, so that ten pages say more than one page that says it ten times.
-- @plan pages
WITH weighed AS (
    SELECT passage_bags(
        sentences, stale, weight,
        CASE WHEN $with_headings THEN 0.3 ELSE 0.0 END,       -- the share of a heading
        CASE WHEN $with_headings THEN 1.0 ELSE 0.0 END,       -- the power of a block's weight
        CASE WHEN $with_repeat_damping THEN -0.2 ELSE 0.0 END  -- the power of n
    ) AS bags
    FROM (repeated_sentences RIGHT JOIN page_weights ON page_weights.page = repeated_sentences.page)
    JOIN sentences ON sentences.page = page_weights.page
)

SELECT unnest(bags) AS bag FROM weighed
