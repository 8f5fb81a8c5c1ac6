-- name: others
select files, provides, uses, is_gap from file_versions
where repo_id = $1 and until is null and path not in (select unnest($2::text[]));

-- name: records
select path, record from file_versions
where repo_id = $1 and until is null and path = any($2::text[]);

-- name: retire
update file_versions set until = $3 where repo_id = $1 and until is null and path = any($2::text[])
returning files, provides, uses, is_gap;

-- name: add_staged
insert into file_versions (repo_id, path, since, record, files, provides, uses, is_gap)
select $1, path, $2, record, files, provides, uses, is_gap
from staged_files where scan_id = $3 and not keeps_facts;

-- name: add
insert into snapshots (repo_id, number, id, parent, header, root, commit, dirty)
values ($1, $2, $3, $4, $5, $6, $7, $8);

-- name: forget
with versions as (delete from file_versions where repo_id = $1)
delete from snapshots where repo_id = $1;
