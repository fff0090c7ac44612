-- One row is one of $names, with the pages whose prose has it.
-- It `is_ordinary` if a quarter of them write it without its capitals, as they would `cat` beside `CAT`.
-- @plan pages
WITH found AS (
    SELECT corpus.language, used_names(blocks, [$names]) AS items FROM corpus JOIN documents ON documents.url = corpus.url
),

uses AS (
    SELECT language, unnest(items) AS item FROM found
),

counted AS (
    SELECT
        item['name'] AS name, count(*) AS pages,
        count(*) FILTER (WHERE item['is_plain']) AS plain_pages,
        count(*) FILTER (WHERE NOT item['has_capitals']) AS only_plain_pages,
        count(*) FILTER (WHERE item['is_spelling']) AS spelling_pages,
        count(*) FILTER (WHERE item['is_spelling'] AND coalesce(language, 'en') = 'en') AS english_pages
    FROM uses
    GROUP BY item['name']
)

SELECT
    name, pages, plain_pages, spelling_pages, english_pages,
    -- What has no vowel is hardly a word: on a page that has `CSV`, `csv` is the same thing.
    4 * CASE WHEN name ~ '^[b-df-hj-np-tv-xz0-9]{3,}$' THEN only_plain_pages ELSE plain_pages END >= pages AS is_ordinary
FROM counted
