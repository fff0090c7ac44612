-- One row is one of $names, with the pages whose prose has it.
-- It `is_ordinary` if a quarter of them write it without its capitals, as they would `cat` beside `CAT`.
-- @plan pages
WITH found AS (
    SELECT corpus.language, used_names(blocks, [$names]) AS items FROM corpus JOIN documents ON documents.url = corpus.url
),

uses AS (
    SELECT language, unnest(items) AS item FROM found
)

SELECT
    item['name'] AS name, count(*) AS pages,
    count(*) FILTER (WHERE NOT item['is_camel_case']) AS spelling_pages,
    count(*) FILTER (WHERE NOT item['is_camel_case'] AND language = 'en') AS english_pages,
    4 * count(*) FILTER (WHERE item['is_plain']) >= count(*) AS is_ordinary
FROM uses
GROUP BY item['name']
