-- name: open
insert into scans (id, repo_id, completion)
select $1, id, $4 from repos where org_id = $2 and id = $3
on conflict (id) do update
set completion = coalesce(scans.completion, excluded.completion), heard_at = now()
where scans.status = 'staging';

-- name: stage
insert into staged_files
select scans.id, file.*
from scans, unnest(
    $2::text[], $3::boolean[], $4::bytea[], $5::bytea[], $6::bytea[], $7::bytea[], $8::boolean[]
) as file
where scans.id = $1 and scans.status = 'staging'
on conflict do nothing;

-- name: progress
select completion, (select count(*) from staged_files where scan_id = $1) as staged
from scans
where id = $1 and status = 'staging' and completion is not null;

-- name: staged
select keeps_facts, record, files, provides, uses, is_gap from staged_files
where scan_id = $1 and path not in (select unnest($2::text[]));

-- name: close
with files as (delete from staged_files where scan_id = $1)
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
delete from scan_states where scan_id = $1 and not applied;
