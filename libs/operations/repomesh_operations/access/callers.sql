-- name: holder
select tokens.org_id, member_id, is_operator, read_only,
       coalesce(members.name, 'token:' || tokens.name) as name,
       coalesce(members.is_admin, tokens.is_admin) as is_admin,
       array(select team_id from memberships where member_id = members.id) as teams,
       array(select team_id from memberships where member_id = members.id and role = 'LEAD')
           as led_teams
from tokens left join members on members.id = member_id
where hash = $1 and revoked_at is null and (expires_at is null or expires_at > now());
