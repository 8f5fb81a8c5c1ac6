-- name: lock_and_prepare
select pg_advisory_xact_lock(0, 0);
create table if not exists migrations (
    number integer primary key,
    applied_at timestamptz not null default now()
);

-- name: applied
select number from migrations;

-- name: record
insert into migrations (number) values ($1);
