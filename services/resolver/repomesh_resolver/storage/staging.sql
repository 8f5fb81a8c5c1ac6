-- name: open
insert into scans (id, repo_id, completion)
select $1, id, $4 from repos where org_id = $2 and id = $3
on conflict (id) do update set completion = excluded.completion
where scans.completion is null and excluded.completion is not null;

-- name: stage
insert into staged_files (scan_id, path, value)
select scans.id, file.path, file.value
from scans, unnest($2::text[], $3::bytea[]) as file (path, value)
where scans.id = $1 and scans.status = 'staging'
on conflict do nothing;

-- name: progress
select completion, (select count(*) from staged_files where scan_id = $1) as staged
from scans
where id = $1 and status = 'staging' and completion is not null;

-- name: take
delete from staged_files where scan_id = $1 returning value;

-- name: close
insert into scans (id, repo_id, status, uses_resolved) values ($1, $2, $3, $4)
on conflict (id) do update set status = excluded.status, uses_resolved = excluded.uses_resolved
where scans.status = 'staging';

-- name: adopt_state
-- A scan that saw no change stores no state, and the earlier ones hold.
with adopted as (
    update scan_states set applied = true where scan_id = $1 returning depth
)
delete from scan_states where repo_id = $2 and applied and depth >= (select depth from adopted);

-- name: discard
with files as (delete from staged_files where scan_id = $1)
delete from scan_states where scan_id = $1 and not applied;
