-- name: add_owner
insert into hosted_owners (org_id, url) values ($1, $2) on conflict do nothing returning true;

-- name: drop_owner
delete from hosted_owners where org_id = $1 and url = $2 returning true;
