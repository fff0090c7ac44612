-- One row is a community, the largest first.
SELECT community, label, size, array_to_string(central_words, ', ') AS central_words FROM communities ORDER BY community
