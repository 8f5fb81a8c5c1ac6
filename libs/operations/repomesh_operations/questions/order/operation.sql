-- name: packages
select repos.name, key, component, repo_id, max(version),
       bool_and(coalesce(traits::json ->> 'private', 'false') = 'true')
from provides join repos on repos.id = repo_id
where org_id = $1 and state = 'active' and via = 'package'
group by repos.name, key, component, repo_id
order by repos.name, key, component;
