-- name: listed_names
-- The labels that come of folders, of a column of names, or of choices.
SELECT DISTINCT name FROM label JOIN item ON item.id = item_id
WHERE collection_id = %(collection)s AND (closed OR source = 'choice');

-- name: items
-- The negatives among the listed labels are only counted: with a thousand classes they would be most of the work.
WITH said AS (
    SELECT item_id, json_object_agg(name, present) AS labels FROM labels
    WHERE collection_id = %(collection)s AND (present OR name <> ALL (%(listed)s::text[]))
    GROUP BY item_id
), closing AS (
    SELECT item_id, name FROM label JOIN item ON item.id = item_id WHERE collection_id = %(collection)s AND closed
), counted AS (
    SELECT item_id, sum(names)::integer AS listed FROM (
        -- An item with a closed label is known to have or lack each closed name, so those need not be gone through.
        SELECT DISTINCT item_id, (SELECT count(DISTINCT name) FROM closing) AS names FROM closing
        UNION ALL
        SELECT item_id, 1 FROM (
            SELECT collection_id, item_id, name FROM stated_labels JOIN item ON item.id = item_id
            UNION ALL
            SELECT collection_id, item_id, name FROM rival_labels
        ) AS known
        LEFT JOIN (SELECT DISTINCT item_id, true AS closed_item FROM closing) AS items USING (item_id)
        LEFT JOIN (SELECT DISTINCT name, true AS closed_name FROM closing) AS names USING (name)
        WHERE collection_id = %(collection)s AND name = ANY (%(listed)s::text[])
          AND (closed_item AND closed_name) IS NULL
    ) AS parts WHERE cardinality(%(listed)s::text[]) > 0 GROUP BY item_id
)
SELECT item_id, fields, taken_at, latitude, longitude,
       coalesce(said.labels, '{}') AS labels, coalesce(counted.listed, 0) AS listed,
       ARRAY(SELECT raw_path FROM files_of(item_id)) AS raw_paths
FROM items LEFT JOIN said USING (item_id) LEFT JOIN counted USING (item_id)
WHERE collection = %(name)s
ORDER BY position;

-- name: passages
SELECT item_id, text, paragraph, article FROM caption JOIN item ON item.id = item_id
WHERE collection_id = %(collection)s
ORDER BY item_id, source, caption.position;

-- name: vectors
SELECT item.id, embedding FROM item JOIN {vectors} AS v ON v.id = item.{key}
WHERE collection_id = %(collection)s AND embedding IS NOT NULL;
