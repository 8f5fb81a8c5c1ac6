-- name: keep
insert into oversized_events (value) values ($1) returning id;

-- name: load
select value from oversized_events where id = $1;
