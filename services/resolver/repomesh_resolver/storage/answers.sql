-- name: unanswered
select id from unnest($1::uuid[]) as asked (id)
where not exists (select from questions where questions.id = asked.id);

-- name: no_longer_asked
select id from unnest($1::uuid[]) as asked (id)
where not exists (select from uses where question_id = asked.id);

-- name: looked_up
select questions.*, repos.url, repos.name
from questions join repos on repos.id = questions.repo_id
where questions.id in (select question_id from lookups where hash = any($2::bigint[]))
  and repos.org_id = $1 and repos.state = 'active';

-- name: any_asked
select exists (select from questions join repos on repos.id = repo_id where org_id = $1);

-- name: of_repo
select questions.*, repos.url, repos.name
from questions join repos on repos.id = questions.repo_id
where questions.repo_id = $1;

-- name: forget
-- Returns the pairs that they linked, and with no target the repos that they suggested for.
with question as (
    delete from questions where id = any($1::uuid[]) returning repo_id, suggestion, serial
), touched as (
    select serial - serial % 256 as batch, count(*) as gone from question group by 1
), lookup as (
    delete from batched_lookups where batch = any(array(
        select batch from touched
        where gone = (select count(*) from questions where serial between batch and batch + 255)
    ))
), link as (
    delete from links where question_id = any($1::uuid[]) returning from_repo_id, to_repo_id
)
select * from link union select repo_id, null from question where suggestion is not null;

-- name: new_batches
select nextval('answer_batches') from generate_series(1, $1);

-- name: suggested
select distinct repo_id, suggestion, via, scope
from questions where repo_id = any($1::uuid[]) and suggestion is not null;

-- name: keep_suggestions
-- Delete the repos' suggestions that are not in $2, and return all that they had.
with had as (
    select id from repo_dependencies where from_repo_id = any($1::uuid[]) and to_repo_id is null
), closed as (
    delete from repo_dependencies where id in (select id from had except select unnest($2::uuid[]))
)
select id from had;
