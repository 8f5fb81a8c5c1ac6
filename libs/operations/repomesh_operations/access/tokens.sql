-- name: add
insert into tokens (org_id, member_id, name, hash, is_admin, is_operator, read_only, expires_at)
values ($1, $2, $3, $4, $5, $6, $7, $8)
returning id, name, is_admin as admin, is_operator as operator, read_only, created_at, expires_at,
          revoked_at;

-- name: list
-- $2 says that the caller is an ADMIN, and $3 is the caller as a member.
select tokens.id, tokens.name, members.name as member, is_operator as operator, read_only,
       coalesce(members.is_admin, tokens.is_admin) as admin, created_at, expires_at, revoked_at
from tokens left join members on members.id = member_id
where tokens.org_id = $1 and ($2 or member_id = $3)
order by created_at, tokens.id
offset $4 limit $5;

-- name: revoke
update tokens set revoked_at = coalesce(revoked_at, now())
where org_id = $1 and ($2 or member_id = $3) and id = $4
returning name;
