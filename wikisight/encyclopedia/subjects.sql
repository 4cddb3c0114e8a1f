-- name: count_unread
SELECT (SELECT count(*) FROM article) - (SELECT count(*) FROM subject);

-- name: unread
SELECT id, title, left(text, %(length)s), disambiguation FROM article
WHERE NOT EXISTS (SELECT FROM subject WHERE article_id = article.id);

-- name: store
INSERT INTO subject
SELECT new.* FROM new_subject AS new WHERE EXISTS (SELECT FROM article WHERE id = article_id FOR KEY SHARE)
ON CONFLICT DO NOTHING;

-- name: tidy
ANALYZE (SKIP_LOCKED) subject, article, document_frequency;
