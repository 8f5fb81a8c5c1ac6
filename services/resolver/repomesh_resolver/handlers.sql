-- name: record_scan
-- The generation moves even when nothing changed: an older scan from the same base must not apply.
update repos
set generation = nextval('generations'), commit = $2, scanned_at = now(), failure = null,
    edits = edits + (select count(*) from scan_states where scan_id = $3)
where id = $1;

-- name: record_failure
update repos set failure = $2 where id = $1;

-- name: forget_scans
with states as (
    delete from scan_states where repo_id = $1
), stats as (
    delete from stat_caches where repo_id = $1
), indexes as (
    delete from search_indexes where repo_id = $1
), commits as (
    delete from histories where repo_id = $1
)
update repos
set generation = nextval('generations'), commit = null, scanned_at = null, failure = null,
    imported_from = null, synced_from = null
where id = $1;

-- name: registry_seen
update repos set registry_pending = false where id = $1;
