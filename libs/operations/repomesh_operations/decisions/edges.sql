-- name: edge
select * from repo_dependencies where id = $2 and $1 in (from_repo_id, to_repo_id);

-- name: declare
insert into claims (from_repo_id, to_repo_id, kind, source, confidence, reason)
values ($1, $2, $3, 'manual', 1, $4)
on conflict do nothing
returning true;

-- name: consent
insert into consents (from_repo_id, to_repo_id, kind, source, team_id)
select $1, $2, $3, $4, unnest($5::uuid[])
on conflict do nothing;

-- name: dismiss
insert into dismissals (from_repo_id, to_repo_id, reason, wrong_match, dismissed_by)
values ($1, $2, $3, $4, $5)
on conflict (from_repo_id, to_repo_id) do update
set reason = coalesce($3, dismissals.reason), wrong_match = $4, dismissed_by = $5,
    dismissed_at = now();

-- name: lift
delete from dismissals where (from_repo_id, to_repo_id) = ($1, $2) returning true;

-- name: withdraw
with voided as (
    delete from consents where (from_repo_id, to_repo_id, kind, source) = ($1, $2, $3, $4)
)
delete from claims where (from_repo_id, to_repo_id, kind, source) = ($1, $2, $3, $4);

-- name: has_grounds
select exists (select from links where (from_repo_id, to_repo_id) = ($1, $2))
    or exists (select from claims where (from_repo_id, to_repo_id) = ($1, $2));

-- name: synced_from
select max(synced_from) from (
    select from_repo_id, to_repo_id, synced_from from dismissals
    union all select from_repo_id, to_repo_id, synced_from from consents
    union all select from_repo_id, to_repo_id, synced_from from claims
) decisions
where (from_repo_id, to_repo_id) = ($1, $2);
