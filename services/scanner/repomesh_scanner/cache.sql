-- name: base
-- The stat cache comes as depth -1. It is not sorted here, which would copy the values.
select depth, value, scan_id from scan_states where repo_id = $1 and applied
union all
select -1, value, null from stat_caches where repo_id = $1;

-- name: memo
select value from memos where scan_id = $1;

-- name: readings
select blob_id, reader, value from readings
where org_id = $1 and reader_version = $2 and blob_id = any($3::text[]);

-- name: save_readings
insert into readings (org_id, reader_version, blob_id, reader, value)
select $1, $2, * from unnest($3::text[], $4::text[], $5::bytea[])
on conflict do nothing;

-- name: save_state
insert into scan_states (scan_id, repo_id, depth, value) values ($1, $2, $3, $4);

-- name: save_memo
-- The scan may have been dropped by now.
insert into memos (scan_id, value)
select scan_id, $2 from scan_states where scan_id = $1 for key share;

-- name: save_stat_cache
insert into stat_caches (repo_id, value) values ($1, $2)
on conflict (repo_id) do update set value = excluded.value;

-- name: states
-- Each repo's applied state, and each one that waits. A patch on its own names the blobs it adds.
select array_agg(value order by depth) from scan_states join repos on repos.id = repo_id
where org_id = $1
group by case when applied then repo_id else scan_id end
having not bool_or(applied) or count(*) = max(depth) + 1;

-- name: drop_readings
with dropped as (
    delete from readings
    where org_id = $1 and (
        reader_version <> $2
        or not exists (select from unnest($3::text[]) as used (id) where used.id = blob_id)
    )
    returning 1
)
select count(*) from dropped;
