-- name: active
select id from repos where org_id = $1 and state = 'active';
