-- One row is an answer, read by itself: nothing here depends on any other fetch.
-- `problem` says why it is no document. `crawl` and `fetch_time` together identify it.
WITH parsed AS (
    SELECT
        url, key, host, crawl, fetch_time, complete, status, redirect_to,
        read_page(url, headers, CASE WHEN status < 300 AND redirect_to IS NULL THEN body END) AS page
    FROM answers
),

scored AS (
    SELECT
        *,
        yake(
            CASE WHEN page['given_keywords'] IS NULL THEN prose(page['blocks']) END,
            page['language'],
            $keywords
        ) AS found
    FROM parsed
)

SELECT
    url, key, host, crawl, fetch_time, complete, redirect_to,
    url_key(redirect_to) AS redirect_key,
    CASE
        WHEN redirect_to IS NOT NULL THEN 'redirects'
        WHEN status >= 400 THEN 'not found'
        WHEN page['problem'] IS NOT NULL THEN page['problem']
        WHEN page['given_keywords'] IS NULL AND found IS NULL THEN 'keyword scoring failed'
    END AS problem,
    page['title'] AS title,
    page['language'] AS language,
    CASE WHEN page['published'] <= fetch_time THEN page['published'] END AS published,
    page['canonical_key'] AS canonical_key,
    page['text'] AS text,
    page['text_digest'] AS text_digest,
    page['blocks'] AS blocks,
    page['links'] AS links,
    coalesce(array_slice(page['given_keywords'], 1, $keywords), found) AS keywords
FROM scored
