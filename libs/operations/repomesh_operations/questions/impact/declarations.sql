-- name: is_read
-- A manifest is left out, since it stands for its components.
select exists (select from files where repo_id = $1 and path = $2)
   and not exists (select from provides where repo_id = $1 and path = $2 and via = 'package')
   and not exists (
       select from uses join questions on questions.id = question_id
       where uses.repo_id = $1 and path = $2 and via = 'package'
   );

-- name: declared
-- Each name under which the resolver can find what a file declares.
select key from provides where repo_id = $1 and path = $2 and via = 'declaration'
union
select bucket from buckets where repo_id = $1 and path = $2 and via = 'declaration';

-- name: consulting
-- The calls and messages whose answers made one of the lookups $2. $3 narrows to an environment.
select uses.repo_id, path, coalesce(symbol, '') as symbol, line, via, key
from questions
join repos on repos.id = questions.repo_id
join uses on uses.question_id = questions.id
where repos.org_id = $1 and repos.state = 'active' and role = 'production'
  and via in ('http', 'grpc', 'graphql', 'message', 'data')
  and questions.id in (select question_id from lookups where hash = any($2::bigint[]))
  and ($3::text is null or exists (
      select from links
      where question_id = questions.id and (environments = '{}' or $3 = any(environments))
  ))
order by repos.name, path, line, key;
