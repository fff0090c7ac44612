-- One row is a word with its passages on 4,096 pages. A passage's place is its page times 4,096, plus its number.
-- @plan as_written
WITH items AS (
    SELECT page, unnest(sentences) AS item FROM sentences
),

uses AS (
    SELECT page >> 12 AS shard, (page << 12) + least(item['passage'], 4095) AS place, unnest(item['words']) AS id
    FROM items
)

SELECT id, shard, pack_places(array_agg(place)) AS places FROM uses GROUP BY id, shard
