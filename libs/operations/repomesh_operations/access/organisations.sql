-- name: list
select id, name from organisations order by name offset $1 limit $2;

-- name: add
insert into organisations (name) values ($1) on conflict do nothing returning id;
