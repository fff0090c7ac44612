-- One row is a word with its total evidence of each kind, over the square root of all words' total.
-- The product of two words' marginals is then the evidence that chance would give the pair.
WITH items AS (
    SELECT unnest(bag_items(sum_bags(margins))) AS item
    FROM (SELECT bag_margins(bag) AS margins FROM passage_bags UNION ALL SELECT margins FROM page_bags)
),

own AS (
    SELECT
        item['word'] AS id,
        item['page_evidence'] AS pages, item['link_evidence'] AS links, item['passage_evidence'] AS passages
    FROM items
)

SELECT
    id,
    pages / sqrt(greatest(sum(pages) OVER (), 1e-9)) AS on_pages,
    links / sqrt(greatest(sum(links) OVER (), 1e-9)) AS on_links,
    passages / sqrt(greatest(sum(passages) OVER (), 1e-9)) AS in_passages
FROM own
