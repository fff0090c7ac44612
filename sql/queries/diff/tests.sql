-- One row is a relation with its `shift`: a G statistic that is above 0 if it grew. docs/change.md gives the reasons.
--
-- Three tests add up: the pages that came against the old snapshot, those that went against the new one, and the pages
-- that both have against their earlier versions. Without such pages the first two are one test, which counts once.
-- `reach` is the most that the relation's documents could give. It `is_routine` if most of them are reports of figures.
WITH shares AS (
    SELECT
        o.documents AS old_documents, n.documents AS new_documents,
        1 - o.documents / (o.documents + n.documents - n.shared_documents) AS came_documents,
        1 - o.length / (o.length + n.length - n.shared_length) AS came_length,
        n.documents / (n.documents + o.documents - o.shared_documents) AS new_documents_share,
        n.length / (n.length + o.length - o.shared_length) AS new_length_share,
        n.shared_length / greatest(n.shared_length + o.shared_length, 1) AS stayed_length,
        2 - n.shared_documents / least(o.documents, n.documents) AS repeats
    FROM old_sizes o, new_sizes n
),

counts AS (
    SELECT
        coalesce(o.pair, n.pair) AS pair,
        coalesce(o.pages, 0) AS old_pages, coalesce(o.shared_pages, 0) AS old_shared, coalesce(o.pages - o.shared_pages, 0) AS went,
        coalesce(n.pages, 0) AS new_pages, coalesce(n.shared_pages, 0) AS new_shared, coalesce(n.pages - n.shared_pages, 0) AS came,
        coalesce(o.figure_pages, 0) + coalesce(n.figure_pages, 0) AS figure_pages
    FROM old_tallies o FULL JOIN new_tallies n ON n.pair = o.pair
)

SELECT
    pair, old_pages, new_pages, 2 * figure_pages > old_pages + new_pages AS is_routine,
    new_pages * old_documents - old_pages * new_documents AS direction,
    (shift(old_pages, came, came_documents, came_length) + shift(went, new_pages, new_documents_share, new_length_share)) / repeats
        + shift(old_shared, new_shared, 0.5, stayed_length) AS shift,
    greatest(
        shift(0, old_pages + came, came_documents, came_length) + shift(0, went + new_pages, new_documents_share, new_length_share),
        -shift(old_pages + came, 0, came_documents, came_length) - shift(went + new_pages, 0, new_documents_share, new_length_share)
    ) / repeats + shift(0, old_shared + new_shared, 0.5, 0.5) AS reach
FROM shares, counts
