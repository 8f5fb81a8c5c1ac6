-- name: teams
select name, codeowners_handle as handle from teams where org_id = $1 order by name;

-- name: repos
select url, teams.name as team, description, package_names as names, former_urls as former
from repos join teams on teams.id = team_id
where repos.org_id = $1 and state = 'active'
order by url;

-- name: claims
select a.url as dependent, b.url as target, kind, source, confidence, reason, promoted
from claims join repos a on a.id = from_repo_id join repos b on b.id = to_repo_id
where a.org_id = $1;

-- name: consents
select a.url as dependent, b.url as target, kind, source, teams.name as team
from consents
join repos a on a.id = from_repo_id
join repos b on b.id = to_repo_id
join teams on teams.id = consents.team_id
where a.org_id = $1;

-- name: dismissals
select a.url as dependent, b.url as target, reason, wrong_match as wrong, dismissed_by as who,
       dismissed_at as at
from dismissals join repos a on a.id = from_repo_id join repos b on b.id = to_repo_id
where a.org_id = $1;

-- name: forget
with here as (
    select id from repos where org_id = $1
), claim as (
    delete from claims where synced_from = $2 and from_repo_id in (select id from here)
    returning from_repo_id, to_repo_id
), consent as (
    delete from consents where synced_from = $2 and from_repo_id in (select id from here)
    returning from_repo_id, to_repo_id
), dismissal as (
    delete from dismissals where synced_from = $2 and from_repo_id in (select id from here)
    returning from_repo_id, to_repo_id
)
select * from claim union select * from consent union select * from dismissal;

-- name: free_handles
-- A handle names one team, and may have passed to another.
update teams set codeowners_handle = null
from json_to_recordset($2::json -> 'teams') as said (name text, handle text)
where org_id = $1 and lower(codeowners_handle) = lower(said.handle) and teams.name <> said.name;

-- name: take_teams
insert into teams (org_id, name, codeowners_handle)
select $1, * from json_to_recordset($2::json -> 'teams') as said (name text, handle text)
on conflict (org_id, name) do update set codeowners_handle = excluded.codeowners_handle;

-- name: take_repos
update repos
set team_id = teams.id, description = said.description, package_names = names,
    former_urls = former, synced_from = $3, registry_pending = true
from json_to_recordset($2::json -> 'repos')
         as said (url text, team text, description text, names text[], former text[])
join teams on teams.org_id = $1 and teams.name = said.team
where repos.org_id = $1 and repos.url = said.url and state <> 'removed'
  and (team_id, repos.description, package_names, former_urls, synced_from)
      is distinct from (teams.id, said.description, names, former, $3);

-- name: take_decisions
with here as (
    select id, url from repos where org_id = $1
), claim as (
    insert into claims
        (from_repo_id, to_repo_id, kind, source, confidence, reason, promoted, synced_from)
    select a.id, b.id, kind, source, confidence, reason, promoted, $3
    from json_to_recordset($2::json -> 'claims') as said (
        dependent text, target text, kind text, source text, confidence float8, reason text,
        promoted boolean
    )
    join here a on a.url = dependent join here b on b.url = target
    on conflict do nothing
    returning from_repo_id, to_repo_id
), consent as (
    insert into consents (from_repo_id, to_repo_id, kind, source, team_id, synced_from)
    select a.id, b.id, kind, source, teams.id, $3
    from json_to_recordset($2::json -> 'consents')
        as said (dependent text, target text, kind text, source text, team text)
    join here a on a.url = dependent join here b on b.url = target
    join teams on teams.org_id = $1 and teams.name = team
    on conflict do nothing
    returning from_repo_id, to_repo_id
), dismissal as (
    insert into dismissals
        (from_repo_id, to_repo_id, reason, wrong_match, dismissed_by, dismissed_at, synced_from)
    select a.id, b.id, reason, wrong, who, at, $3
    from json_to_recordset($2::json -> 'dismissals')
        as said (dependent text, target text, reason text, wrong boolean, who text, at timestamptz)
    join here a on a.url = dependent join here b on b.url = target
    on conflict do nothing
    returning from_repo_id, to_repo_id
)
select * from claim union select * from consent union select * from dismissal;

-- name: pending
select id from repos where org_id = $1 and registry_pending;
