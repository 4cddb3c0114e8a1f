-- name: clear
WITH scope AS (DELETE FROM label_scope WHERE graph_id = %(graph)s),
     summary AS (DELETE FROM label_summary WHERE graph_id = %(graph)s)
DELETE FROM class_summary WHERE graph_id = %(graph)s;

-- name: scope
-- Following every edge for every label would cost 200 times too much with 200 class folders. So edges are followed
-- from the few items that have a label, and once for all the labels that are known for the same items: their scope.
CREATE TEMP TABLE marked ON COMMIT DROP AS
WITH gathered AS (
    SELECT name AS label, array_agg(item_id) FILTER (WHERE present) AS positives, array_agg(item_id) AS known,
           min(name) OVER (PARTITION BY count(*), sum(hashint8extended(item_id, 0))) AS scope
    FROM labels WHERE collection_id = %(collection)s GROUP BY name
), stored AS (
    INSERT INTO label_scope SELECT %(graph)s, label, scope FROM gathered
)
SELECT label, true AS positives, unnest(positives) AS item_id FROM gathered
UNION ALL
SELECT label, false, unnest(known) FROM gathered WHERE label = scope;

-- name: no_loops
-- The planner takes an array for ten rows, and would then join a million rows by nested loops.
SET LOCAL enable_nestloop = off;

-- name: drop_reach
DELETE FROM label_reach WHERE graph_id = %(graph)s AND k <> ALL (%(sizes)s::integer[]);

-- name: reach
-- For a set of items, a label's positives or a scope: whether an item is in it, how many of it have the item in their
-- lists, and how many of it are among the item's 5 nearest. Where all three are nothing there is no row.
-- Only the rows that differ are written: an embedded server is seldom vacuumed, and would grow with every label.
WITH lists AS NOT MATERIALIZED (
    SELECT item_id, neighbours FROM neighbour_list WHERE graph_id = %(graph)s
), reach (source, target, role) AS (
    SELECT item_id, item_id, 0 FROM lists
    UNION ALL
    SELECT item_id, unnest(neighbours[:%(k)s]), 1 FROM lists
    UNION ALL
    SELECT unnest(neighbours[:5]), item_id, 2 FROM lists
), counted AS (
    SELECT label, positives, target AS item_id, bool_or(role = 0) AS member,
           count(*) FILTER (WHERE role = 1) AS owners, count(*) FILTER (WHERE role = 2) AS near
    FROM reach JOIN marked ON marked.item_id = source
    GROUP BY label, positives, target
), differing AS (
    SELECT label, positives, item_id, new.member, new.owners, new.near, old.place
    FROM counted AS new
    FULL JOIN (SELECT ctid AS place, * FROM label_reach WHERE graph_id = %(graph)s AND k = %(k)s) AS old
        USING (label, positives, item_id)
    WHERE (new.member, new.owners, new.near) IS DISTINCT FROM (old.member, old.owners, old.near)
), gone AS (
    DELETE FROM label_reach WHERE ctid = ANY (ARRAY(SELECT place FROM differing WHERE place IS NOT NULL)) RETURNING 1
)
-- The count makes the old rows go before the new ones come.
INSERT INTO label_reach
SELECT %(graph)s, %(k)s, label, positives, item_id, member, owners, near FROM differing
WHERE member IS NOT NULL AND (SELECT count(*) FROM gone) >= 0 ORDER BY label, positives, item_id;

-- name: summary
-- One pass over every label of every item. Those that are alike are counted together, which leaves few rows.
WITH alike AS MATERIALIZED (
    SELECT label, present, good, bad, point_type, hub, anti_hub, count(*) AS n, entropy
    FROM label_profile JOIN occurrences USING (graph_id, k, item_id)
    WHERE graph_id = %(graph)s AND k = %(k)s
    GROUP BY label, present, good, bad, entropy, point_type, hub, anti_hub
), by_label AS (
    INSERT INTO label_summary
    SELECT %(graph)s, %(k)s, label, sum(n), coalesce(sum(n) FILTER (WHERE present), 0),
           sum(n * bad)::float8 / nullif(sum(n * (good + bad)), 0), sum(n * entropy::numeric) / sum(n),
           (sum(n * bad) + 2 * sqrt(1.0000000000000000 * sum(n) * sum(n * bad * bad) - sum(n * bad) ^ 2)) / sum(n)
    FROM alike GROUP BY label
    RETURNING label, bad_hub_threshold
)
INSERT INTO class_summary
SELECT %(graph)s, %(k)s, label, present, sum(n), sum(n * hub::integer), sum(n * anti_hub::integer),
       sum(n * (bad > bad_hub_threshold)::integer),
       sum(n * (point_type = 'safe')::integer)::float8 / sum(n) FILTER (WHERE point_type IS NOT NULL),
       sum(n * (point_type = 'borderline')::integer)::float8 / sum(n) FILTER (WHERE point_type IS NOT NULL),
       sum(n * (point_type = 'rare')::integer)::float8 / sum(n) FILTER (WHERE point_type IS NOT NULL),
       sum(n * (point_type = 'outlier')::integer)::float8 / sum(n) FILTER (WHERE point_type IS NOT NULL)
FROM alike JOIN by_label USING (label) GROUP BY label, present;

-- name: sizes
SELECT k FROM neighbourhoods WHERE graph_id = %(graph)s AND EXISTS (SELECT FROM marked);

-- name: fresh
SELECT name FROM freshness WHERE name = ANY (%(names)s) AND NOT stale;
