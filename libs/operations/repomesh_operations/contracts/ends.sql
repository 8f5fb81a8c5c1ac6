-- name: schemas
-- $2 is what every schema's key starts with.
select repo_id, path, line, via, key, component, symbol, traits, detail
from provides join repos on repos.id = repo_id
where org_id = $1 and state = 'active' and key >= $2 and key < $2 || chr(1114111)
order by repos.name, path, line;

-- name: provides
select repo_id, path, line, via, key, component, symbol, traits, detail
from provides join repos on repos.id = repo_id
where org_id = $1 and state = 'active' and via in ('http', 'grpc', 'message')
order by repos.name, path, line, key;

-- name: uses
-- A gateway's rule is a route and a call on one line, and has no payload of its own.
select uses.repo_id, path, line, via, questions.key, component, symbol, traits, detail,
       to_repo_id, links.key, to_component
from repos
join questions on questions.repo_id = repos.id
join uses on uses.question_id = questions.id
left join judged_links links
    on links.question_id = questions.id and certainty <> 'inert' and not possible
where org_id = $1 and state = 'active' and via in ('http', 'grpc', 'message')
  and (via <> 'message' or outcome <> 'ignored')
  and role = 'production' and not exists (
      select from provides
      where (provides.repo_id, provides.path, provides.line) = (uses.repo_id, uses.path, uses.line)
        and provides.via = 'http' and provides.traits like '%"forwards_to"%'
  )
order by repos.name, path, line, links.key;
