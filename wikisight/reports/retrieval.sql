-- name: split
-- The captioned photos go to the two halves in turn, and their captions go with them.
CREATE TEMP TABLE point ON COMMIT DROP AS
WITH photo AS (
    SELECT item.id, position, embedding, (row_number() OVER (ORDER BY position) %% 2)::int AS half
    FROM item JOIN {vectors} AS v ON v.id = image_id
    WHERE collection_id = %(collection)s AND embedding IS NOT NULL
      AND EXISTS (SELECT FROM caption WHERE item_id = item.id AND text IS NOT NULL)
)
SELECT 'item' AS target, id, id AS item_id, half, position, 0 AS place, embedding FROM photo
UNION ALL
SELECT 'caption', caption.id, photo.id, half, photo.position, caption.position, v.embedding
FROM photo JOIN caption ON caption.item_id = photo.id JOIN {caption_vectors} AS v ON v.id = caption.id;

-- name: count
SELECT count(*) FROM point WHERE target = %(target)s;

-- name: half
SELECT id FROM point WHERE target = %(target)s AND half = %(half)s ORDER BY position, place;

-- name: recall
WITH target AS MATERIALIZED (
    SELECT point.*, CASE WHEN %(correction)s = 'none' THEN 0 ELSE coalesce(value, 0) END AS bias
    FROM point LEFT JOIN held_out_bias USING (target, id) WHERE target = %(target)s
), found AS MATERIALIZED (
    SELECT query.half, query.id AS query_id, near.id, near.rank, near.item_id = query.item_id AS correct
    FROM point AS query CROSS JOIN LATERAL (
        SELECT id, item_id, row_number() OVER () AS rank FROM (
            SELECT id, item_id FROM target WHERE target.half = query.half
            ORDER BY (target.embedding <#> query.embedding) + bias, position, place LIMIT 10
        ) AS top
    ) AS near
    WHERE query.target <> %(target)s
), recall AS (
    SELECT half, avg((best <= 1)::int) AS at_1, avg((best <= 5)::int) AS at_5, avg((best <= 10)::int) AS at_10
    FROM (
        SELECT half, coalesce(min(rank) FILTER (WHERE correct), 11) AS best FROM found GROUP BY half, query_id
    ) AS each_query
    GROUP BY half
), occurrence AS (
    SELECT target.half, count(found.id) - avg(count(found.id)) OVER (PARTITION BY target.half) AS deviation
    FROM target LEFT JOIN found USING (id) GROUP BY target.half, target.id
), skew AS (
    SELECT half, coalesce(avg(deviation ^ 3) / nullif(avg(deviation ^ 2), 0) ^ 1.5, 0) AS skewness
    FROM occurrence GROUP BY half
)
SELECT %(direction)s AS direction, %(correction)s AS correction, avg(at_1)::float8 AS recall_1,
       avg(at_5)::float8 AS recall_5, avg(at_10)::float8 AS recall_10, avg(skewness)::float8 AS skewness
FROM recall JOIN skew USING (half);
