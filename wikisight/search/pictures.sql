-- name: shortlisted
v.id = ANY (%(keys)s::bigint[])

-- name: of_any_item
EXISTS (SELECT FROM item WHERE item.{key} = v.id)

-- name: of_items
v.id IN (SELECT item.{key} FROM item JOIN unnest(%(items)s::bigint[]) AS id USING (id))

-- name: any_item
true

-- name: given
item.id IN (SELECT unnest(%(items)s::bigint[]))

-- name: plan_once
-- Planning would be half of the work on a shortlist, and most of a text match.
SET LOCAL plan_cache_mode = force_generic_plan;

-- name: plan_each
SET LOCAL plan_cache_mode = force_custom_plan;

-- name: search
-- In a subquery, the query's vector is converted once, and not for each row.
WITH near AS MATERIALIZED (
    SELECT v.id FROM {vectors} AS v WHERE embedding IS NOT NULL AND {among}
    ORDER BY embedding {distance} (SELECT %(query)s::{type}) FETCH FIRST (%(candidates)s) ROWS WITH TIES
), candidate AS (
    SELECT id, max(evidence) AS evidence, bool_or(whole) AS whole FROM (
        SELECT item.id, 0 AS evidence, false AS whole FROM near JOIN item ON item.{key} = near.id WHERE {wanted}
        UNION ALL
        SELECT * FROM unnest(%(matched)s::bigint[], %(evidence)s::float8[], %(whole)s::boolean[])
    ) AS found GROUP BY id
), scored AS (
    -- A picture that is in several collections is shown once.
    SELECT DISTINCT ON (v.id) item.id, item.position, collection.name AS collection, embedding, whole,
           similarity, similarity - coalesce(bias.value, 0) + evidence AS score
    FROM candidate
    JOIN item USING (id)
    JOIN collection ON collection.id = collection_id
    JOIN {vectors} AS v ON v.id = item.{key} AND embedding IS NOT NULL
    CROSS JOIN LATERAL (SELECT {score_offset} - (embedding {distance} (SELECT %(query)s::{type})) AS similarity) AS bare
    LEFT JOIN bias ON (bias.space_id, bias.target, bias.id) = (%(corrected_space)s::bigint, 'item', item.id)
    ORDER BY v.id, score DESC, collection.id DESC
)
SELECT id, vector_send(embedding::vector), score, similarity, whole FROM (
    SELECT *, row_number() OVER ranked AS place, count(*) FILTER (WHERE whole) OVER ranked AS place_if_whole
    FROM scored WINDOW ranked AS (ORDER BY score DESC, collection, position, id)
) AS placed
WHERE place <= %(depth)s OR whole AND place_if_whole <= %(depth)s ORDER BY place;

-- name: facts
SELECT item.id, ARRAY(SELECT raw_path FROM files_of(item.id)),
       (SELECT text FROM caption WHERE item_id = item.id AND text IS NOT NULL ORDER BY position LIMIT 1),
       collection.name, fields,
       image_id IS NOT NULL AND NOT EXISTS (SELECT FROM file WHERE item_id = item.id AND present AND problem IS NULL)
FROM item JOIN collection ON collection.id = collection_id WHERE item.id = ANY (%(items)s::bigint[]);

-- name: in_order
-- A picture that no worker has opened yet has nothing to show.
SELECT id FROM (
    SELECT DISTINCT ON (coalesce(image_id, -item.id)) item.id, collection.name, position
    FROM item JOIN collection ON collection.id = collection_id LEFT JOIN image ON image.id = image_id
    WHERE (%(items)s::bigint[] IS NULL OR item.id = ANY (%(items)s::bigint[])) AND (image_id IS NULL OR width IS NOT NULL)
    ORDER BY coalesce(image_id, -item.id), collection.id DESC
) AS once
ORDER BY name, position, id LIMIT %(limit)s OFFSET %(offset)s;

-- name: vectors
SELECT place - 1, embedding FROM unnest(%(items)s::bigint[]) WITH ORDINALITY AS wanted (id, place)
JOIN item USING (id) JOIN {vectors} AS v ON v.id = item.{key} WHERE embedding IS NOT NULL ORDER BY place;

-- name: spaces_in_use
SELECT * FROM space
WHERE id IN (SELECT space_id FROM collection_space WHERE collection_id = coalesce(%(collection)s, collection_id))
ORDER BY kind = 'dual' DESC, id;

-- name: readiness
WITH own AS (SELECT id FROM space WHERE name = %(space)s)
SELECT EXISTS (SELECT FROM item), (SELECT count(*) FROM task WHERE space_id = (TABLE own)), ARRAY(
    SELECT name FROM collection
    WHERE NOT EXISTS (SELECT FROM collection_space WHERE collection_id = collection.id AND space_id = (TABLE own))
      AND EXISTS (SELECT FROM item WHERE collection_id = collection.id)
    ORDER BY name
);
