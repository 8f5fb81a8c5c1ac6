-- name: profiles
-- Repo $2 and the organisation's active repos, less those whose team has dismissed it.
select id, name, description, team_id,
       package_names || array(
           select distinct key from provides where repo_id = repos.id and via = 'package'
           order by key limit $3
       )
from repos
where org_id = $1 and (state = 'active' or id = $2)
  and not exists (select from dismissals where (from_repo_id, to_repo_id) = ($2, repos.id));

-- name: unresolved
-- Calls and topics come before packages, most of which are public.
select coalesce(suggestion, key) as reference
from questions
where repo_id = $1 and role = 'production' and via <> 'symbol'
  and outcome in ('external', 'unresolved', 'ambiguous')
group by reference
order by bool_and(via = 'package'), reference
limit $2;
