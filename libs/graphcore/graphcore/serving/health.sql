-- name: ping
select;

-- name: gauges
select (select count(*) from dead_letters) as dead_letters,
       (select coalesce(sum(outbox_number - number), 0)::bigint
        from organisations join relay_cursors on org_id = id) as outbox_lag,
       (select count(*) from owed_scans) as owed_scans,
       (select count(*) from repos where state = 'active' and failure is not null) as stale_repos;
