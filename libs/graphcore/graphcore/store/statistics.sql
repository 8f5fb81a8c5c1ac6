-- name: grown
-- The tables that have doubled since they were last measured, quoted and joined.
select string_agg(oid::regclass::text, ', ')
from pg_class
where relnamespace = current_schema()::regnamespace and relkind = 'r'
  and pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + 4;

-- name: analyse
-- A small sample is enough to choose between an index and a scan.
set local default_statistics_target = 10;
analyze (skip_locked) {tables};
