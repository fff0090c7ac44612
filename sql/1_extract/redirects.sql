-- One row is a URL that redirects, with the next one: as it is stored, if it is.
SELECT own.url AS source, coalesce(stored.url, own.redirect_to) AS target
FROM latest_responses own LEFT JOIN latest_responses stored ON stored.key = own.redirect_key
WHERE own.redirect_key IS NOT NULL
