-- name: some
select hash, value from file_values where repo_id = $1 and hash = any($2::bytea[]);

-- name: all
select hash, value from file_values where repo_id = $1;

-- name: save
insert into file_values (repo_id, hash, value)
select $1, * from unnest($2::bytea[], $3::bytea[])
on conflict do nothing;
