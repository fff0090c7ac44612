-- One row is one of a word's best neighbours among those that share three passages with it, as ids.
-- `related` has too few: a homonym's commonest sense may take all fifty.
-- @plan as_written
WITH both_ways AS (
    SELECT source AS word, target AS other, score FROM edges WHERE passage_count >= 3
    UNION ALL
    SELECT target, source, score FROM edges WHERE passage_count >= 3
),

lists AS (
    SELECT word, best(other, score, $candidates + $spare) AS list FROM both_ways GROUP BY word
),

items AS (
    SELECT id, lists.word, unnest(list) AS item FROM vocabulary JOIN lists ON lists.word = vocabulary.word
),

allowed AS (
    SELECT id, item['name'] AS name, item['score'] AS score
    FROM non_neighbours RIGHT ANTI JOIN items ON items.word = non_neighbours.word AND item['name'] = other
)

SELECT allowed.id, vocabulary.id AS other, score FROM vocabulary JOIN allowed ON name = vocabulary.word
