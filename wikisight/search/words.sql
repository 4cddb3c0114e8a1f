-- name: matches
SELECT array_send(array_agg(item_id)), array_send(array_agg(evidence::real)), array_send(array_agg(whole::integer))
FROM (
    SELECT item_id, max(evidence) AS evidence, bool_or(whole) AS whole FROM ({found}) AS found (item_id, evidence, whole)
    GROUP BY item_id ORDER BY item_id
) AS best;

-- name: by_words
WITH term AS (
    SELECT words, phraseto_tsquery('english', words) || phraseto_tsquery('simple', words) AS pattern
    FROM unnest(%(terms)s::text[]) AS words WHERE to_tsvector('english', words) <> ''
), named AS MATERIALIZED (
    SELECT term.words, item_id
    FROM term CROSS JOIN LATERAL (SELECT item_id FROM item_name WHERE item_name.words @@ pattern OFFSET 0) AS holder
), rarity AS (
    SELECT words, 1 - ln(greatest(count(item_id), 1)) / ln(1000 + (SELECT max(item_id) - min(item_id) FROM item_name)) AS rarity
    FROM term LEFT JOIN named USING (words) GROUP BY words
)
SELECT * FROM text_match(%(text)s)
UNION ALL
-- The name that `describe` gave a photo is a guess from the same pixels, so it counts for less than a caption.
SELECT item_id, CASE WHEN sure THEN 0.6 ELSE 0.4 END, sure FROM description
WHERE article_id = (SELECT find_article(%(text)s) WHERE EXISTS (SELECT FROM described)) AND rank = 1
UNION ALL
-- Names are weighed as `text_match` weighs captions. But the "3" of "3 dogs" is not that of a file's counter.
SELECT item_id, least(sum(rarity), 1) * (sum(rarity) / (SELECT sum(rarity) FROM rarity)) ^ 2, count(*) = (SELECT count(*) FROM term)
FROM named JOIN rarity USING (words) GROUP BY item_id
HAVING count(*) = (SELECT count(*) FROM term) OR bool_or(words !~ '^\d+$');

-- name: by_beginnings
SELECT item_id, 1, true FROM item_name WHERE words @@ (
    SELECT to_tsquery('simple', string_agg('(' || replace(term, ' ', ' <-> ') || ':*)', ' & ')) FROM unnest(%(terms)s::text[]) AS term
);

-- name: without_names
SELECT * FROM collection WHERE NOT EXISTS (
    SELECT FROM derived WHERE name = %(names)s || id
      AND stamp = coalesce((SELECT number FROM revision WHERE topic = %(items)s || id), 0)
);

-- name: paths
SELECT item_id, path FROM file WHERE collection_id = %(collection)s AND item_id IS NOT NULL ORDER BY raw_path;

-- name: prepare_to_store
-- Apart from the insert: there, a table that starts empty would be scanned for each row while it grows.
DELETE FROM new_name USING item_name WHERE (item_name.item_id, item_name.folded) = (new_name.item_id, new_name.folded);
ANALYZE new_name;

-- name: store
INSERT INTO item_name (item_id, folded)
SELECT item_id, folded FROM new_name JOIN item ON item.id = item_id
FOR KEY SHARE OF item
ON CONFLICT (item_id) DO UPDATE SET folded = excluded.folded;

-- name: analyze
ANALYZE item_name;
