-- One row is a relation with its `shift`: a G statistic that is above 0 if it grew. docs/change.md gives the reasons.
--
-- The URLs that both snapshots have are compared with their own earlier versions. Of those that only one has,
-- the larger lot is compared with the whole of the other snapshot. `reach` is the most that its documents could give.
WITH lots AS (
    SELECT
        n.documents >= o.documents AS is_growing,
        o.documents AS old_documents, n.documents AS new_documents,
        CASE WHEN n.documents >= o.documents
            THEN 1 - o.documents / (o.documents + n.documents - n.shared_documents)
            ELSE n.documents / (n.documents + o.documents - o.shared_documents)
        END AS by_documents,
        CASE WHEN n.documents >= o.documents
            THEN 1 - o.length / (o.length + n.length - n.shared_length)
            ELSE n.length / (n.length + o.length - o.shared_length)
        END AS by_length,
        n.shared_length / greatest(n.shared_length + o.shared_length, 1) AS by_shared_length
    FROM old_sizes o, new_sizes n
),

counts AS (
    SELECT
        coalesce(o.pair, n.pair) AS pair,
        coalesce(o.pages, 0) AS old_pages, coalesce(o.shared_pages, 0) AS old_shared,
        coalesce(n.pages, 0) AS new_pages, coalesce(n.shared_pages, 0) AS new_shared
    FROM old_tallies o FULL JOIN new_tallies n ON n.pair = o.pair
),

samples AS (
    SELECT
        *,
        CASE WHEN is_growing THEN old_pages ELSE old_pages - old_shared END AS earlier,
        CASE WHEN is_growing THEN new_pages - new_shared ELSE new_pages END AS later
    FROM lots, counts
)

SELECT
    pair, old_pages, new_pages,
    new_pages * old_documents - old_pages * new_documents AS direction,
    shift(earlier, later, by_documents, by_length) + shift(old_shared, new_shared, 0.5, by_shared_length) AS shift,
    greatest(shift(0, earlier + later, by_documents, by_length), -shift(earlier + later, 0, by_documents, by_length))
        + shift(0, old_shared + new_shared, 0.5, 0.5) AS reach
FROM samples
