-- name: ensure
with added as (
    insert into teams (org_id, name) values ($1, $2) on conflict do nothing returning id
)
select id from added union all select id from teams where org_id = $1 and name = $2;

-- name: list
-- One team if $2 is given.
select teams.id, teams.name, codeowners_handle,
       coalesce(array_agg(members.name order by members.name) filter (where role = 'LEAD'), '{}')
           as leads,
       coalesce(
           array_agg(members.name order by members.name) filter (where role = 'ENGINEER'), '{}'
       ) as engineers,
       (select count(*) from repos where team_id = teams.id and state <> 'removed') as repo_count
from teams
left join memberships on team_id = teams.id
left join members on members.id = member_id
where teams.org_id = $1 and ($2::uuid is null or teams.id = $2)
group by teams.id
order by teams.name
offset $3 limit $4;

-- name: add
insert into teams (org_id, name, codeowners_handle) values ($1, $2, $3) returning id;

-- name: edit
update teams
set name = coalesce($2, name), codeowners_handle = case when $3 then $4 else codeowners_handle end
where id = $1;

-- name: announce_repos
update repos set registry_pending = true where team_id = $1 and state <> 'removed' returning id;

-- name: hand_over
-- Removed repos keep their rows, and with them their vetoes.
with voided as (
    delete from consents where team_id = $1
)
update repos set team_id = $2 where team_id = $1;

-- name: delete
delete from teams where id = $1;
