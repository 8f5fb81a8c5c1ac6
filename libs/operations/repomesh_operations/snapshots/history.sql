-- name: since
-- A repo's first snapshot says when it was onboarded, not that it changed.
select snapshots.*, repos.name from snapshots join repos on repos.id = repo_id
where repo_id = any($1::uuid[]) and created_at >= $2 and parent is not null
order by created_at desc;
