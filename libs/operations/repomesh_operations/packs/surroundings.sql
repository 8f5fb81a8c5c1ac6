-- name: commits
select name, commit from repos where org_id = $1 and state = 'active' and name = any($2::text[]);

-- name: upstream
-- What repo $1 takes from other repos and services, at the paths and symbols $2 and $3 or, if
-- those are null, anywhere. The most used come first.
with taken as (
    select to_repo_id, to_component, links.key, via, bool_and(possible) as possible,
           count(*) as uses, min(array[uses.path, lpad(uses.line::text, 9)]) as first
    from uses
    join questions on questions.id = uses.question_id
    join judged_links links on links.question_id = questions.id
    where uses.repo_id = $1 and role = 'production' and certainty <> 'inert' and not dismissed
      and (to_repo_id <> $1 or via in ('http', 'grpc', 'graphql', 'message', 'data'))
      and ($2::text[] is null or uses.path = any($2) and (uses.path, coalesce(uses.symbol, '')) in (
          select path collate "C", name from unnest($2, $3::text[]) as wanted (path, name)
      ))
    group by to_repo_id, to_component, links.key, via
)
select taken.*, repos.name as repo, provided.path, provided.line,
       coalesce(provided.symbol, '') as symbol
from taken
join repos on repos.id = to_repo_id
left join lateral (
    select path, line, symbol from provides
    where repo_id = to_repo_id and provides.key = taken.key
      and coalesce(to_component, component) = component
    order by symbol is null, path, line
    limit 1
) provided on true
order by possible, via = 'symbol', uses desc, repos.name, taken.key;

-- name: not_source
select name, path from files join repos on repos.id = repo_id
where org_id = $1 and path = any($2::text[]) and value_hash is null;
