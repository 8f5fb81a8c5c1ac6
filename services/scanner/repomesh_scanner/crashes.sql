-- name: deaths
select starts from unfinished_scans where repo_id = $1;

-- name: set_deaths
insert into unfinished_scans (repo_id, starts) values ($1, $2)
on conflict (repo_id) do update set starts = excluded.starts;

-- name: survived
delete from unfinished_scans where repo_id = $1;
