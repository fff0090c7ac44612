-- One row is two spellings of a word that the pages bear out, with the pages of the rarer one.
WITH counted AS (
    SELECT
        form, spelling, change, other.is_ordinary, 2 * own.english_pages > own.spelling_pages AS is_english,
        CASE change
            WHEN 'english' THEN least(own.english_pages, other.english_pages)
            WHEN 'spaced' THEN least(own.plain_pages, other.plain_pages)
            ELSE least(own.spelling_pages, other.spelling_pages)
        END AS pages,
        greatest(own.spelling_pages, other.spelling_pages) AS most_pages
    FROM spelling_pairs JOIN name_uses own ON own.name = form JOIN name_uses other ON other.name = spelling
)

SELECT form, spelling, pages
FROM counted
WHERE CASE change
    WHEN 'english' THEN pages >= 1 AND is_english
    -- A common word is now and then broken by chance, as in `g-one`.
    WHEN 'joined' THEN pages >= 3 OR pages >= 1 AND 10 * pages >= most_pages
    -- And any two words are now and then run together, to name something in code.
    WHEN 'spaced' THEN pages >= 10 OR pages >= 2 AND 5 * pages >= most_pages
    -- `S.p.A.` is no `spa`, and `J.R.` may be anybody.
    WHEN 'initials' THEN NOT is_ordinary AND pages >= CASE length(spelling) WHEN 2 THEN 15 ELSE 2 END
END
