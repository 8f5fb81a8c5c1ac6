-- name: neighbours
-- Of repo $1, which team $2 holds.
select repos.id, name, url, from_repo_id = $1 as is_upstream, max(confidence) as confidence,
       array_agg(distinct kind order by kind) as kinds,
       array_agg(distinct source order by source) as sources,
       repos.team_id = $2
           or exists (select from agreed_pairs where (repo_id, other_id) = ($1, repos.id)) as agreed
from repo_dependencies edge
join repos on repos.id = case from_repo_id when $1 then to_repo_id else from_repo_id end
where to_repo_id is not null and (from_repo_id = $1 or to_repo_id = $1) and status = 'active'
group by repos.id, is_upstream
order by confidence desc, name;
