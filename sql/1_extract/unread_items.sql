-- One row is a feed's item that stands in for its page, since it has none, or its link leads to no document or to a login form.
-- @plan as_written
WITH given AS (
    SELECT
        url, key, fetch_id, fetch_time, problem, redirect_to, redirect_key, canonical_key, published, precision, text_digest, signature,
        title, row_number() OVER (PARTITION BY key ORDER BY fetch_time, fetch_id) AS place
    FROM parsed_pages
    WHERE is_item AND problem IS NULL AND CAST(fetch_time AS BIGINT) <= $as_of
),

led AS (
    SELECT given.key AS own_key, title, latest_responses.key AS page_key
    FROM given
    JOIN link_targets ON link_targets.key = given.key
    JOIN latest_responses ON latest_responses.url = link_targets.url
    WHERE latest_responses.problem IS NULL
),

forms AS (
    SELECT page_key FROM led GROUP BY page_key HAVING {{ is_login_form(count(DISTINCT coalesce(title, ''))) }}
),

with_pages AS (
    SELECT own_key FROM led LEFT JOIN forms ON forms.page_key = led.page_key WHERE forms.page_key IS NULL OR own_key = led.page_key
)

SELECT * EXCEPT (title, place) FROM with_pages RIGHT ANTI JOIN given ON key = own_key WHERE place = 1
