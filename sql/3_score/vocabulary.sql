-- One row is a word of the graph: a keyword of $min_pages pages, or one that $or_passages passages use.
-- `evidence` is that number of passages, weighted as a pair's evidence is.
WITH items AS (
    SELECT unnest(bag_items(sum_bags(bag_squares(bag)))) AS item FROM passage_bags
),

counted AS (
    SELECT
        id, word, pages,
        coalesce(item['passages'], 0) AS passages,
        coalesce(item['passage_evidence'], 0) AS evidence
    FROM word_ids LEFT JOIN items ON item['word'] = id
)

SELECT * FROM counted WHERE pages >= $min_pages OR passages >= $or_passages
