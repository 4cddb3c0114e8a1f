-- name: open
-- The views hold the default k and the last other one. Lists never get shorter again.
INSERT INTO graph (collection_id, space_id, sizes, depth) VALUES (%(collection)s, %(space)s, %(sizes)s, %(depth)s)
ON CONFLICT (collection_id, space_id) DO UPDATE SET sizes = excluded.sizes, depth = greatest(graph.depth, excluded.depth);

-- name: find
SELECT id FROM graph WHERE collection_id = %(collection)s AND space_id = %(space)s AND sizes @> %(sizes)s::integer[];

-- name: all
SELECT id, collection_id, space_id FROM graph ORDER BY id;

-- name: members
SELECT depth, items, checksums,
       depth <= (SELECT cardinality(neighbours) FROM neighbour_list WHERE graph_id = graph.id LIMIT 1) AS deep_enough
FROM graph WHERE id = %(graph)s;

-- name: vectors
SELECT item.id, embedding FROM item JOIN {vectors} AS v ON v.id = item.{key}
WHERE collection_id = %(collection)s AND embedding IS NOT NULL
  AND (%(only)s::bigint[] IS NULL OR item.id IN (SELECT unnest(%(only)s::bigint[])))
ORDER BY position;

-- name: lists
-- As bytes, for `database/arrays.py`.
SELECT item_id, array_send(neighbours[:coalesce(%(depth)s, depth)]), array_send(distances[:coalesce(%(depth)s, depth)])
FROM neighbour_list JOIN graph ON graph.id = graph_id WHERE graph_id = %(graph)s;

-- name: drop_lists
DELETE FROM neighbour_list WHERE graph_id = %(graph)s AND item_id IN (SELECT unnest(%(items)s::bigint[]));

-- name: set_members
UPDATE graph SET items = %(items)b::bigint[], checksums = %(checksums)b::bigint[] WHERE id = %(graph)s;

-- name: analyze
-- An embedded server rarely lives long enough for autovacuum to do this.
ANALYZE (SKIP_LOCKED) graph, neighbour_list;
