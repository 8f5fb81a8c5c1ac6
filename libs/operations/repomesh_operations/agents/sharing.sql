-- name: readable
-- Of repos $2, those whose text may be shown in work on repo $1, to someone in teams $3.
-- With $1 null only the caller counts. With $3 null the caller is an ADMIN.
select repos.id
from repos left join repos home on home.id = $1
where repos.id = any($2::uuid[])
  and (
      $1 is null or repos.team_id = home.team_id
      or exists (select from agreed_pairs where (repo_id, other_id) = (repos.id, home.id))
  )
  and (
      $3::uuid[] is null or repos.team_id = any($3) or exists (
          select from agreed_pairs join repos own on own.id = other_id
          where repo_id = repos.id and own.team_id = any($3)
      )
  );
