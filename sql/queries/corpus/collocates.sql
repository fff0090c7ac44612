-- One row is a word that stands near $word, with three measures of their association. docs/word-use.md gives their sources.
-- The windows of its $word_uses have $slots places for other words. `tallies` is empty unless a part of the corpus is counted.
WITH met AS (
    SELECT word AS collocate, sum(times) AS count, min(word_uses) AS all_uses
    FROM nearby JOIN index_forms ON index_forms.form = nearby.form
    WHERE is_content OR NOT $content_words
    GROUP BY word
    HAVING sum(times) >= $min_count
),

counted AS (
    SELECT collocate, count, coalesce(sum(tallies.uses), min(all_uses)) AS uses
    FROM met LEFT JOIN tallies ON tallies.word = collocate
    GROUP BY collocate, count
),

-- Windows overlap, so a word may be in more of them than it has uses. No cell of its table may fall below 0.
margins AS (
    SELECT
        *, $slots * uses / $corpus_words AS expected,
        CAST(greatest(uses, count) AS DOUBLE) AS with_it,
        greatest($corpus_words, $slots + greatest(uses, count) - count) AS total
    FROM counted
),

measured AS (
    SELECT
        collocate, count, uses, expected,
        14 + log2(2e0 * count / ($word_uses + uses)) AS log_dice,
        log2(count / expected) AS mi,
        2 * (
            {{ g_term(count, $slots * with_it / total) }}
            + {{ g_term($slots - count, $slots * (total - with_it) / total) }}
            + {{ g_term(with_it - count, (total - $slots) * with_it / total) }}
            + {{ g_term(total - $slots - with_it + count, (total - $slots) * (total - with_it) / total) }}
        ) AS log_likelihood
    FROM margins
),

ranked AS (
    SELECT
        *,
        CASE $sort
            WHEN 'log-dice' THEN log_dice WHEN 'mi' THEN mi WHEN 'count' THEN CAST(count AS DOUBLE)
            -- It is as high for a word that shuns this one.
            ELSE log_likelihood * signum(count - expected)
        END AS merit
    FROM measured
)

SELECT
    $word AS word, collocate, count, round(log_dice, 4) AS log_dice, round(mi, 4) AS mi, round(log_likelihood, 4) AS log_likelihood,
    uses AS collocate_uses, 0 AS section, row_number() OVER (ORDER BY round(merit, 9) DESC, count DESC, collocate) AS place
FROM ranked
