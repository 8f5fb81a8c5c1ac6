-- name: repos
select id, name, url from repos where org_id = $1 and state = 'active';
