-- name: add_owner
insert into hosted_owners (org_id, url) values ($1, $2) on conflict do nothing returning true;

-- name: repo
select * from repos where org_id = $1 and url = $2;
