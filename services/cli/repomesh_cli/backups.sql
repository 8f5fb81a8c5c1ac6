-- name: major
select current_setting('server_version_num')::int / 10000;

-- name: has_schema
select to_regclass('migrations') is not null;

-- name: contents
-- Any command leaves a schema and an organisation behind. That is still an empty store.
select array(select number from migrations),
       exists (select from repos) or exists (select from tokens) or exists (select from audit_log);

-- name: analyse
analyze;
