-- name: list
-- $2, $3 and $4 narrow by id, by text and by team, unless null. As a union, one repo is found by
-- its index in any plan.
with chosen as (
    select * from repos where id = $2
    union all
    select * from repos where $2::uuid is null and state <> 'removed'
)
select repos.*, teams.name as team,
       exists (select from owed_scans where repo_id = repos.id and attempts = 0)
       or exists (
           select from scans
           where repo_id = repos.id and status = 'staging'
             -- One that has been silent since another applied was interrupted.
             and (completion is not null or heard_at > coalesce(repos.scanned_at, '-infinity'))
       ) as scan_pending
from chosen repos join teams on teams.id = team_id
where repos.org_id = $1
  and ($3::text is null or strpos(lower(concat_ws(' ', repos.name, url, description)), lower($3)) > 0)
  and ($4::text is null or $4 in (teams.name, teams.id::text))
order by repos.name
offset $5 limit $6;
