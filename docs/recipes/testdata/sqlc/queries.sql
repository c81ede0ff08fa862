-- name: AddLink :execrows
INSERT INTO links (url) VALUES (?) ON CONFLICT (url_key) DO NOTHING;

-- name: FindLink :one
SELECT * FROM links WHERE url_key = canonical_url(CAST(sqlc.arg(url) AS TEXT));
