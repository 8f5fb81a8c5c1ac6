-- name: repos
-- One that the resolver has yet to hear of is expected to differ.
select id from repos where org_id = $1 and state <> 'removed' and not registry_pending order by name;

-- name: versions
select * from file_versions where repo_id = $1;

-- name: drop_values
delete from file_values where repo_id = $1 and encode(hash, 'hex') = any($2::text[]);

-- name: start_afresh
with states as (
    delete from scan_states where repo_id = $1
), stats as (
    delete from stat_caches where repo_id = $1
)
update repos set generation = nextval('generations') where id = $1;

-- name: facts
-- A digest of each table's rows, in whatever order they lie.
select 'files', sum(hashtextextended(files::text, 0)) from files where repo_id = $1
union all
select 'provides', sum(hashtextextended(provides::text, 0)) from provides where repo_id = $1
union all
select 'buckets', sum(hashtextextended(buckets::text, 0)) from buckets where repo_id = $1
union all
select 'uses', sum(hashtextextended(uses::text, 0)) from uses where repo_id = $1;

-- name: links
select 'questions', sum(hashtextextended((to_jsonb(questions) - 'serial')::text, 0))
from questions where repo_id = $1
union all
select 'batched_lookups', sum(hashtextextended((hash, id)::text, 0))
from batched_lookups, generate_series(0, length(places) - 1) as at, questions
where batch in (select serial - serial % 256 from questions where repo_id = $1)
  and serial = batch + get_byte(places, at) and repo_id = $1
union all
select 'links', sum(hashtextextended(links::text, 0)) from links where from_repo_id = $1
union all
select 'repo_dependencies', sum(hashtextextended(repo_dependencies::text, 0))
from repo_dependencies where from_repo_id = $1;

-- name: clear_facts
with file as (
    delete from files where repo_id = $1
), provide as (
    delete from provides where repo_id = $1
), bucket as (
    delete from buckets where repo_id = $1
)
delete from uses where repo_id = $1;

-- name: clear_links
-- Returns the repository's questions, which are to go too.
with link as (
    delete from links where from_repo_id = $1
), suggestion as (
    delete from repo_dependencies where from_repo_id = $1 and to_repo_id is null
)
select id from questions where repo_id = $1 union select question_id from uses where repo_id = $1;

-- name: strays
select 'outbox', 'the feed has holes, or an event that is not its own'
from outbox join organisations on id = org_id
where org_id = $1
having count(*) <> max(outbox_number) - min(number) + 1
    or bool_or(position('"number":' || number || ',' in event) = 0);
