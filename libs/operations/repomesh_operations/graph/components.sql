-- name: organisations
select id from organisations;

-- name: changed_repos
select id, name, state = 'active' as active from repos
where org_id = $1 and changed_generation > $2;

-- name: dependents
-- Repo $1 and all that may reach it. Each `offset 0` keeps a step an index probe.
with recursive reached (id) as (
    select $1::uuid
    union
    select step.* from reached, lateral (
        select from_repo_id from links where to_repo_id = reached.id
        union all
        select from_repo_id from claims where to_repo_id = reached.id
        offset 0
    ) step
)
select id, name, state = 'active' as active from repos join reached using (id);

-- name: upstream
with recursive reached (id) as (
    select $1::uuid
    union
    select step.* from reached, lateral (
        select to_repo_id from links where from_repo_id = reached.id
        union all
        select to_repo_id from claims where from_repo_id = reached.id
        offset 0
    ) step
)
select id, name, state = 'active' as active from repos join reached using (id);

-- name: arcs
-- Packages stay apart by key, since a release order is one of packages.
(
    select distinct on (
               links.from_repo_id, questions.component, links.to_repo_id, to_component, via,
               case via when 'package' then links.key end, scope, certainty, environments
           )
           links.from_repo_id, questions.component, links.to_repo_id, to_component, via, links.key,
           scope, possible, dismissed, environments, path, line, symbol, version
    from judged_links links
    join questions on questions.id = links.question_id
    join uses on uses.question_id = links.question_id
    where links.from_repo_id = any($1::uuid[]) and certainty <> 'inert'
    order by links.from_repo_id, questions.component, links.to_repo_id, to_component, via,
             case via when 'package' then links.key end, scope, certainty, environments,
             path, line, links.key
)
union all
-- A program runs the code of the package that it is in.
select repo_id, component, repo_id, substr(key, length('program-of:') + 1), 'symbol', null,
       'runtime', false, false, '{}', path, line, null, null
from provides where repo_id = any($1::uuid[]) and key like 'program-of:%'
union all
select from_repo_id, null, to_repo_id, null, source, kind, 'runtime', false, false, '{}',
       null, null, null, null
from repo_dependencies
where from_repo_id = any($1::uuid[]) and to_repo_id is not null
  and source in ('manual', 'inferred') and status = 'active';
