-- One row is the most central word of a community, the largest first.
SELECT central_words[1] AS word FROM communities ORDER BY community
