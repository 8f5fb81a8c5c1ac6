-- name: grouped
select to_ref as ref,
       array_agg(distinct name order by name) as waiting,
       array_agg(distinct kind order by kind) as kinds
from repo_dependencies edge join repos on repos.id = from_repo_id
where edge.org_id = $1 and to_repo_id is null
group by to_ref
order by count(distinct name) desc, to_ref;

-- name: own_keys
select 'repo:' || url from repos where org_id = $1
union
select key from provides join repos on repos.id = repo_id where org_id = $1 and via = 'package';
