-- name: packages
select repos.name, key, component, repo_id, max(version),
       -- A further name of a package, like a private one, is no release of its own.
       bool_and(coalesce(traits::json ->> 'private', traits::json ->> 'alias', 'false') = 'true')
from provides join repos on repos.id = repo_id
where org_id = $1 and state = 'active' and via = 'package'
  and ($2::text[] is null or key = any($2))
group by repos.name, key, component, repo_id
order by repos.name, key, component;
