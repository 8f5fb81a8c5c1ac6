-- name: scanned
-- The file at a path, or one in the folder of that path.
select path from files where repo_id = $1 and (path = $2 or starts_with(path, $2 || '/')) limit 1;
