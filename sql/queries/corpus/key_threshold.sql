-- The one row is the significance that chance seldom gives any word: 2 ln m, where m words are in five documents or more.
-- 6.6 is p = 0.01 for a single word.
SELECT round(greatest(2 * ln(1e0 + count(*)), 6.6e0), 1) AS threshold FROM contrasts WHERE documents + other_documents >= 5
