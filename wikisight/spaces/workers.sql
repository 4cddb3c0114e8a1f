-- name: attach
-- Logits are not kept filled: they are computed when a method needs them.
INSERT INTO collection_space SELECT %(collection)s, id FROM space WHERE id = %(space)s AND kind <> 'cnn'
ON CONFLICT DO NOTHING;

-- name: enqueue
-- Images that are queued already are left out, or this would wait for the workers that hold them.
INSERT INTO task
SELECT %(space)s, image.id
FROM item JOIN image ON image.id = item.image_id
WHERE item.collection_id = %(collection)s AND image.problem IS NULL
  AND NOT EXISTS (SELECT FROM {vectors} AS v WHERE v.id = image.id)
  AND NOT EXISTS (SELECT FROM task WHERE space_id = %(space)s AND image_id = image.id)
ORDER BY image.id
ON CONFLICT DO NOTHING;

-- name: waiting
SELECT count(*) FROM task
WHERE space_id = %(space)s AND (%(collection)s::bigint IS NULL OR EXISTS (
    SELECT FROM item WHERE item.image_id = task.image_id AND collection_id = %(collection)s
));

-- name: claim
-- The rows come back if this transaction does not commit.
WITH claimed AS MATERIALIZED (
    SELECT image_id FROM task
    WHERE space_id = %(space)s AND (%(collection)s::bigint IS NULL OR EXISTS (
        SELECT FROM item WHERE item.image_id = task.image_id AND collection_id = %(collection)s
    ))
    ORDER BY image_id LIMIT %(batch)s
    FOR UPDATE SKIP LOCKED
)
DELETE FROM task WHERE space_id = %(space)s AND image_id = ANY (ARRAY(SELECT image_id FROM claimed)) RETURNING image_id;

-- name: still_missing
-- An image can be queued again in the moment in which another worker finishes it.
SELECT image.id AS image_id, digest, width IS NOT NULL AS described,
       ARRAY(SELECT raw_path FROM files_of((SELECT min(id) FROM item WHERE image_id = image.id))) AS raw_paths,
       raw_digests, states
FROM image CROSS JOIN LATERAL (
    SELECT array_remove(coalesce(array_agg(own_digest), '{{}}'), NULL) AS raw_digests,
           coalesce(array_agg(ARRAY[size, modified_ns, changed_ns]), '{{}}') AS states
    FROM item JOIN file ON item_id = item.id WHERE image_id = image.id AND file.problem IS NULL
) AS files
WHERE id = ANY (%(images)s::bigint[]) AND NOT EXISTS (SELECT FROM {vectors} AS v WHERE v.id = image.id)
ORDER BY id;

-- name: describe
-- A time or place that is there already came with the scan, which has read the sidecars too.
WITH given AS (
    SELECT * FROM unnest(
        %(images)b::bigint[], %(width)s::integer[], %(height)s::integer[], %(taken_at)s::timestamp[],
        %(utc_offset)s::interval[], %(latitude)s::float8[], %(longitude)s::float8[], %(jpeg)b::bytea[]
    ) AS given (id, width, height, taken_at, utc_offset, latitude, longitude, jpeg)
), locked AS (
    -- In one order, as the workers of other spaces may want the same.
    SELECT id FROM image WHERE id = ANY (%(images)b::bigint[]) AND width IS NULL ORDER BY id FOR NO KEY UPDATE
), described AS (
    UPDATE image
    SET width = given.width, height = given.height, taken_at = coalesce(image.taken_at, given.taken_at),
        utc_offset = CASE WHEN image.taken_at IS NULL THEN given.utc_offset ELSE image.utc_offset END,
        latitude = coalesce(image.latitude, given.latitude), longitude = coalesce(image.longitude, given.longitude)
    FROM given WHERE image.id = given.id AND image.id = ANY (ARRAY(TABLE locked))
    RETURNING image.id
)
INSERT INTO thumbnail SELECT id, jpeg FROM described JOIN given USING (id);

-- name: reject
-- A picture that another space has read is not bad: it only goes without a vector here.
UPDATE image SET problem = %(problem)s WHERE id = %(image)s AND width IS NULL;

-- name: analyze
-- An embedded server rarely lives long enough for autovacuum to do this.
ANALYZE (SKIP_LOCKED) {vectors}, image, item, file;
