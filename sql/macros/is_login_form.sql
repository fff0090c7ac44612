-- Whether a page that this many of a feed's items lead to is a login or a consent form, and no article.
-- @takes items
$items >= 3
