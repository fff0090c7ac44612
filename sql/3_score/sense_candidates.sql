-- One row is an edge whose words share three passages, as ids. Each word's best 200 of these are grouped into senses.
-- `related` has too few: a homonym's commonest sense may take all fifty.
-- @plan as_written
WITH left_out AS (
    SELECT least(a.id, b.id) AS id, greatest(a.id, b.id) AS other
    FROM vocabulary b JOIN (vocabulary a JOIN non_neighbours ON non_neighbours.word = a.word) ON other = b.word
),

pairs AS (
    SELECT s.id, t.id AS other, score
    FROM vocabulary t JOIN (vocabulary s JOIN edges ON source = s.word) ON target = t.word
    WHERE passage_count >= 3
)

SELECT pairs.* FROM left_out RIGHT ANTI JOIN pairs ON pairs.id = left_out.id AND pairs.other = left_out.other
