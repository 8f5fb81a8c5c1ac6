-- name: neighbours
-- Of repo $1, which team $2 holds. Planning this takes ten times as long as running it. With the id
-- hidden in a subquery, none promises a cheaper plan, so PostgreSQL stops making new ones.
select repos.id, name, url, from_repo_id = $1 as is_upstream, max(confidence) as confidence,
       array_agg(distinct kind order by kind) as kinds,
       array_agg(distinct source order by source) as sources,
       repos.team_id = $2 or repos.id in (
           select other_id from agreed_pairs where repo_id = (select $1::uuid)
       ) as agreed
from repo_dependencies edge
join repos on repos.id = case from_repo_id when $1 then to_repo_id else from_repo_id end
where to_repo_id is not null and (select $1::uuid) in (from_repo_id, to_repo_id)
  and status = 'active'
group by repos.id, is_upstream
order by confidence desc, name;
