-- One row is two spellings of a word that the pages bear out, with the pages of the rarer one.
WITH counted AS (
    SELECT
        form, spelling, change, plain.is_ordinary,
        CASE change WHEN 'english' THEN least(own.english_pages, plain.english_pages)
            ELSE least(own.spelling_pages, plain.spelling_pages) END AS pages,
        greatest(own.spelling_pages, plain.spelling_pages) AS most_pages
    FROM spelling_pairs JOIN name_uses own ON own.name = form JOIN name_uses plain ON plain.name = spelling
)

SELECT form, spelling, pages
FROM counted
WHERE CASE change
    WHEN 'english' THEN pages >= 1
    -- A common word is now and then broken by chance, as in `g-one`.
    WHEN 'joined' THEN pages >= 3 OR pages >= 1 AND 10 * pages >= most_pages
    WHEN 'spaced' THEN pages >= 2 AND 10 * pages >= most_pages
    -- `S.p.A.` is no `spa`, and `J.R.` is anybody.
    WHEN 'initials' THEN NOT is_ordinary AND (pages >= 5 OR pages >= 2 AND 2 * pages >= most_pages)
END
