-- One row is a block that a listing repeats.
WITH items AS (
    SELECT parsed_pages.url, host, unnest(records) AS item
    FROM page_status JOIN parsed_pages ON parsed_pages.fetch_id = page_status.fetch_id
)

SELECT
    url, host, item['place'] AS place, item['title'] AS title, item['link'] AS link, item['text'] AS text,
    item['price'] AS price, item['currency'] AS currency
FROM items
