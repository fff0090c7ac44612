-- One row is a form with a language and a key that some of its uses have, but for the runs of words that are too rare to be phrases.
-- A phrase that a record or the user gave has no `first_key`, since it need not prove itself.
-- Each section of a long text counts as a page.
-- @plan as_written
SELECT
    form, language, key, max(chosen) AS chosen,
    sum(uses) AS uses, sum(capitals) AS capitals, sum(lowers) AS lowers, sum(whole) AS whole,
    sum(in_prose) AS in_prose, sum(sections) AS pages, sum(repeating_sections) AS repeating_pages,
    count(*) FILTER (WHERE is_original AND is_marked) AS marking_pages,
    count(*) FILTER (WHERE is_original AND salience IS NOT NULL) AS keyphrase_pages,
    bool_or(place IS NOT NULL AND weight IS NULL) AS is_given,
    CASE WHEN count(first_key) = count(*) THEN min(first_key) END AS first_key,
    CASE WHEN count(last_key) = count(*) THEN min(last_key) END AS last_key
FROM recurring_keys RIGHT JOIN content_candidates ON hash = CASE WHEN first_key IS NOT NULL THEN hash_of(replace(key, ' ', '')) END
WHERE first_key IS NULL OR hash IS NOT NULL
GROUP BY form, language, key
