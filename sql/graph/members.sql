-- One row is a word of a unit, which is a page or a passage. Sorted, so that each word's bags are summed in one go.
WITH items AS (
    SELECT unit, unnest(bag_members(bag)) AS word FROM units
)

SELECT word, unit FROM items WHERE word IN (SELECT id FROM vocabulary) ORDER BY word
