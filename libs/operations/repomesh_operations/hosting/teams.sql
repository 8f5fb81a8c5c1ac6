-- name: by_handle
select id from teams where org_id = $1 and lower(codeowners_handle) = lower($2);

-- name: add
insert into teams (org_id, name, codeowners_handle)
select $1, candidate, $3::text
from unnest(array[$2, ltrim($3, '@'), $3 || '-' || left(gen_random_uuid()::text, 8)])
    with ordinality as names (candidate, place)
where candidate <> 'default'
  and not exists (select from teams where org_id = $1 and name = candidate)
order by place
limit 1
returning id;

-- name: add_members
insert into members (org_id, name) select $1, unnest($2::text[]) on conflict do nothing;

-- name: roles
-- Memberships that were made here are left alone. Returns what changed, with no role for who left.
with listed as (
    select given.team_id, members.id as member_id, given.role
    from unnest($3::uuid[], $4::text[], $5::text[]) as given (team_id, login, role)
    join members on members.org_id = $1 and members.name = given.login
), gone as (
    delete from memberships
    where org_id = $1 and host_owner = $2
      and (team_id, member_id) not in (select team_id, member_id from listed)
    returning team_id, member_id, null::text as role
), given as (
    insert into memberships (org_id, team_id, member_id, role, host_owner)
    select $1, team_id, member_id, role, $2 from listed
    on conflict (member_id, team_id) do update set role = excluded.role
    where memberships.host_owner is not null and memberships.role <> excluded.role
    returning team_id, member_id, role
)
select members.name, teams.name, role
from (select * from gone union all select * from given) as changed
join members on members.id = member_id
join teams on teams.id = team_id;
