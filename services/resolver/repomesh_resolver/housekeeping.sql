-- name: overdue
select scans.id, org_id, repo_id, created_at, local_path is null as is_hosted
from scans join repos on repos.id = repo_id
where status = 'staging' and heard_at < now() - $1::interval;

-- name: is_staging
select status = 'staging' from scans where id = $1;

-- name: mark_stale
update repos set failure = 'the events of a scan never all arrived'
where id = $1 and state = 'active' and (scanned_at is null or scanned_at < $2);

-- name: expire
with changes as (
    -- What a relay has yet to publish stays, however old.
    delete from outbox
    where created_at < now() - $1::interval
      and not exists (
          select from relay_cursors relay
          where relay.org_id = outbox.org_id and relay.number < outbox.number
      )
), events as (
    delete from oversized_events where created_at < now() - greatest($1::interval, '14 days')
)
delete from scans
where status <> 'staging' and created_at < now() - $1::interval
  and exists (
      select from scans newer
      where newer.repo_id = scans.repo_id and newer.created_at > scans.created_at
        and newer.status = 'applied'
  );

-- name: drop_leftovers
with states as (
    -- Another scan has applied since this state was saved, so its own scan never can.
    delete from scan_states using repos
    where repos.id = repo_id and not applied and created_at < scanned_at - interval '1 minute'
), files as (
    delete from staged_files using scans where scans.id = scan_id and status <> 'staging'
), trees as (
    delete from hosted_trees using repos where repos.id = repo_id and state = 'removed'
    returning repo_id
)
delete from source_texts where repo_id in (select repo_id from trees);
