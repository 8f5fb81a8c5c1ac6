-- name: repo
select * from repos where org_id = $1 and id = $2;

-- name: repo_at_url
select * from repos where org_id = $1 and url = $2;

-- name: pending
select org_id, id as repo_id from repos where registry_pending;

-- name: organisation_id
select id from organisations where name = $1;

-- name: organisation_generation
select generation from organisations where id = $1;

-- name: organisation_name
select name from organisations where id = $1;
