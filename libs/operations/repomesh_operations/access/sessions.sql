-- name: open
with expired as (delete from sessions where expires_at < now())
insert into sessions (hash, token_hash, expires_at) values ($1, $2, now() + $3::interval);

-- name: token
select token_hash from sessions where hash = $1 and expires_at > now();

-- name: close
delete from sessions where hash = $1;
