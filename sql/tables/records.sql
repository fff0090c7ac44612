-- One row is a block that a listing repeats.
WITH items AS (
    SELECT readings.url, host, unnest(records) AS item
    FROM standing JOIN readings ON readings.fetch_id = standing.fetch_id
)

SELECT
    url, host, item['place'] AS place, item['title'] AS title, item['link'] AS link, item['text'] AS text,
    item['price'] AS price, item['currency'] AS currency
FROM items
