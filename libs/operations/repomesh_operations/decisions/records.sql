-- name: dismissals
select dismissals.*, dependent.name as from_repo, target.name as to_repo
from dismissals
join repos dependent on dependent.id = from_repo_id
join repos target on target.id = to_repo_id
where target.org_id = $1
order by dependent.name, target.name, from_repo_id, to_repo_id
offset $2 limit $3;

-- name: log
select * from audit_log
where org_id = $1 and ($2::uuid is null or $2 = any(repo_ids)) and ($3 or action not like 'token.%')
order by number desc
offset $4 limit $5;
