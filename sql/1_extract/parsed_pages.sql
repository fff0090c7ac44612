-- One row is a response of the file $file, parsed by itself: nothing here depends on any other fetch.
-- `problem` says why it is no document. A feed's item is read as a page too, and has its dates in its headers.
-- @materialize internal
-- @stored_as readings
-- @rust src/stages/extract/parsed_pages.rs
WITH parsed AS (
    SELECT
        url, key, host, fetch_id, fetch_time, complete, status, redirect_to,
        read_page(url, headers, CASE WHEN status < 300 AND redirect_to IS NULL THEN body END) AS page,
        starts_with($file, 'items-') AS is_item,
        CASE WHEN starts_with($file, 'items-') THEN {{ item_date(headers) }} END AS item_date,
        CASE WHEN starts_with($file, 'items-') THEN {{ item_precision(headers) }} END AS item_precision
    FROM responses
)

SELECT
    url, key, host, fetch_id, fetch_time, redirect_to,
    -- A sign-in form or the like is not the page, so an earlier fetch counts before it.
    complete AND NOT page['is_placeholder'] AS complete,
    url_key(redirect_to) AS redirect_key,
    CASE
        WHEN redirect_to IS NOT NULL THEN 'redirects'
        WHEN status >= 400 THEN 'not found'
        ELSE page['problem']
    END AS problem,
    page['title'] AS title,
    page['language'] AS language,
    {{ not_after(coalesce(item_date, page['published']), fetch_time) }} AS published,
    coalesce(item_precision, page['precision']) AS precision,
    page['author'] AS author,
    page['picture'] AS picture,
    CASE WHEN redirect_to IS NULL AND status < 300 THEN page['genre'] END AS genre,
    page['records'] AS records,
    page['engines'] AS engines,
    page['layout'] AS layout,
    page['family'] AS family,
    page['spares'] AS spares,
    page['cues'] AS cues,
    -- The links, defined terms, code and emphasis of its content, one on each line.
    page['marks'] AS marks,
    page['pictures'] AS pictures,
    page['is_record'] AS is_record,
    is_item,
    -- The keys of bylines, labels and other blocks that an article's text leaves out.
    page['trimmings'] AS trimmings,
    page['canonical_key'] AS canonical_key,
    page['text'] AS text,
    page['text_digest'] AS text_digest,
    minhash(page['text']) AS signature,
    page['blocks'] AS blocks,
    block_keys(page['blocks']) AS block_keys,
    page['links'] AS links,
    cardinality(page['links']) > 0 AS has_links,
    page['given_keywords'] AS given_keywords,
    page['fields'] AS fields,
    $file AS file
FROM parsed
