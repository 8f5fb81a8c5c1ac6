-- name: list
-- One member if $2 is given.
select json_build_object('id', id, 'name', name, 'admin', is_admin, 'roles', (
    select coalesce(json_object_agg(teams.name, role order by teams.name), '{}')
    from memberships join teams on teams.id = team_id
    where member_id = members.id
))
from members
where org_id = $1 and ($2::uuid is null or id = $2)
order by name
offset $3 limit $4;

-- name: save
-- $2 is a name, or the id of a member.
insert into members (org_id, name, is_admin)
values (
    $1,
    coalesce((select name from members where org_id = $1 and id::text = $2), $2),
    coalesce($3, false)
)
on conflict (org_id, name) do update set is_admin = coalesce($3, members.is_admin)
returning id;

-- name: remove
delete from members where id = $1;

-- name: set_role
-- A role that a person gave is no longer the git host's to change.
insert into memberships (org_id, team_id, member_id, role) values ($1, $2, $3, $4)
on conflict (member_id, team_id) do update set role = excluded.role, host_owner = null;

-- name: leave
delete from memberships where team_id = $1 and member_id = $2 returning true;
