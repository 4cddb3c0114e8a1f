-- name: seconds
-- A camera whose battery was changed starts again at New Year, so such a date tells nothing.
SELECT CASE WHEN taken_at - date_trunc('year', taken_at) NOT IN ('0', '12 hours') THEN date_part('epoch', taken_at) END
FROM unnest(%(items)s::bigint[]) WITH ORDINALITY AS wanted (id, place)
LEFT JOIN item USING (id) LEFT JOIN image ON image.id = image_id ORDER BY place;

-- name: thumbnails
SELECT item.id, jpeg FROM item JOIN thumbnail USING (image_id) WHERE item.id = ANY (%(items)s::bigint[]);
