-- name: is_taken
select exists (select from repos where org_id = $1 and state <> 'removed' and name = $2);

-- name: add
insert into repos (org_id, team_id, name, url, imported_from) values ($1, $2, $3, $4, $5)
on conflict (org_id, url) do update
set name = $3, imported_from = $5, local_path = null, state = 'active', registry_pending = true
returning *;
