-- name: end
update inference_runs
set status = case when $3::text is null then 'completed' else 'failed' end,
    finished_at = now(), cause = $3, accepted = $4, dropped = $5
where id = $1 and repo_id = $2 and status = 'running'
returning true;

-- name: claim
-- A rerun leaves `promoted` alone, and so the status. Returns whether this promoted a new claim.
with saved as (
    insert into claims (from_repo_id, to_repo_id, kind, source, confidence, reason, promoted)
    values ($1, $2, $3, 'inferred', $4, $5, $6)
    on conflict (from_repo_id, to_repo_id, kind, source) do update set confidence = $4, reason = $5
)
select $6 and not exists (
    select from claims where (from_repo_id, to_repo_id, kind, source) = ($1, $2, $3, 'inferred')
);
