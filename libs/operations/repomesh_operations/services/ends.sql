-- name: provided
select repo_id, path, coalesce(symbol, '') as symbol, line, via, key, component, traits
from provides
where repo_id = $1 and via in ('http', 'grpc', 'graphql', 'message', 'data')
union all
-- An end of a message that is only presumed counts once something links to it.
select repo_id, path, coalesce(symbol, ''), line, 'message', key, component, traits
from provides
where repo_id = $1 and via = 'declaration'
  and key in (select key from links where to_repo_id = $1 and presumed_by like 'message-%')
order by path, line, key;

-- name: used
select uses.repo_id, path, coalesce(symbol, '') as symbol, line, via, key, component, traits,
       question_id, outcome, reason
from questions join uses on uses.question_id = questions.id
where questions.repo_id = $1 and via in ('http', 'grpc', 'graphql', 'message', 'data')
  and role = 'production' and (via <> 'message' or outcome <> 'ignored')
order by path, line, key;

-- name: links
-- The service links that leave repo $1 or reach repo $2. $3 narrows to an environment, unless null.
select question_id, from_repo_id, to_repo_id, to_component, links.key, name, via, environments,
       certainty = 'indirect' as indirect, possible, dismissed
from judged_links links join questions on questions.id = links.question_id
where (from_repo_id = $1 or to_repo_id = $2) and certainty <> 'inert'
  and via in ('http', 'grpc', 'graphql', 'message', 'data')
  and ($3::text is null or environments = '{}' or $3 = any(environments))
order by links.key, to_component, certainty;

-- name: repos_with
-- The repos that may have an end of this name. $3 is a fixed piece of its key; $4 its filled name.
select id from repos
where org_id = $1 and state = 'active' and ($2::uuid is null or id = $2)
  and id in (
      select repo_id from provides
      where via in ('http', 'grpc', 'graphql', 'message', 'data') and key ilike any($3::text[])
      union all
      select repo_id from questions where via = 'message' and outcome <> 'ignored' and key ilike any($3::text[])
      union all
      select to_repo_id from links where name = $4
      union all
      select to_repo_id from links where presumed_by is not null and key ilike any($3::text[])
  )
order by name;

-- name: environments
select distinct unnest(environments) from links join repos on repos.id = from_repo_id
where org_id = $1 and environments <> '{}';
