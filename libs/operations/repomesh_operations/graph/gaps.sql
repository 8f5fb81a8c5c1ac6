-- name: scans
-- Here, in `unreadable` and in `blind`, $3 narrows by repo unless null.
select case when failure is null then 'not-scanned' else 'failed-scan' end as kind,
       name as repo,
       coalesce('its last scan failed: ' || failure, 'it has not been scanned yet')
           || case when scanned_at is null then '' else '; its earlier facts are kept, as stale' end
           as message
from repos
where org_id = $1 and state = 'active' and (failure is not null or scanned_at is null)
  and ($3::uuid[] is null or id = any($3))
union all
select 'not-scanned', null, 'nothing is scanned yet; run `repomesh scan PATH`'
where not exists (select from repos where org_id = $1 and state = 'active')
order by repo
limit $2;

-- name: among
-- Those of the names $2 that belong to the repos $1.
select array(select name from repos where id = any($1::uuid[]) and name = any($2::text[]));

-- name: unserved
-- The kinds of call, among $2 unless null, that some use leaves open and none of the repos $1 serves.
select array(
    select way from unnest('{http,grpc,graphql,message,data}'::text[]) way
    where ($2::text[] is null or way = any($2))
      and case when exists (select from questions where outcome = 'unresolved' and via = way)
          then not exists (select from provides where repo_id = any($1::uuid[]) and via = way) end
);

-- name: unreadable
select 'unreadable' as kind, repos.name as repo, path,
       problem || case when stale then '; its last good facts are kept, as stale' else '' end
           as message
from files join repos on repos.id = files.repo_id
where org_id = $1 and state = 'active' and problem is not null
  and ($3::uuid[] is null or repos.id = any($3))
order by repos.name, path
limit $2;

-- name: blind
-- $4 chooses between the files that are skipped and those with any other blind spot.
select repos.name, path, blind
from files join repos on repos.id = files.repo_id
where org_id = $1 and state = 'active' and blind is not null
  and ($3::uuid[] is null or repos.id = any($3))
  and case when $4 then blind::jsonb @> '[{"skipped": true}]'
           else jsonb_path_exists(blind::jsonb, '$[*] ? (!exists(@.skipped))') end
order by repos.name, path
limit $2;

-- name: open_uses
-- $3 is the outcome. $4 and $5 narrow by repo and by via, unless null.
select outcome as kind, repos.name as repo, place.path, place.line, questions.key,
       coalesce(reason, outcome) as message,
       array(
           select distinct target.name from links join repos target on target.id = to_repo_id
           where question_id = questions.id order by 1
       ) as candidates
from questions
join repos on repos.id = questions.repo_id
cross join lateral (
    select path, line from uses where question_id = questions.id order by path, line limit 1
) place
where org_id = $1 and outcome in ('ambiguous', 'unresolved') and outcome = $3
  and ($5::text[] is null or via = any($5))
  and (
      -- As `any`, a long list would take longer to plan than the query to run.
      $4::uuid[] is null or repos.id in (select unnest($4)) or exists (
          select from links
          where question_id = questions.id and to_repo_id in (select unnest($4))
      )
  )
order by repos.name, place.path, place.line, questions.key
limit $2;
