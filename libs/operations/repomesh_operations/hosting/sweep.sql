-- name: start_clock
insert into sweeps (fired_at) select now() where not exists (select from sweeps)
on conflict do nothing;

-- name: take_clock
select fired_at, now() from sweeps for update skip locked;

-- name: fired
update sweeps set fired_at = now();

-- name: organisations
select id, name from organisations order by name;

-- name: owners
select url from hosted_owners where org_id = $1 order by url;

-- name: single_repos
-- Those that no owner's listing speaks of.
select url, host_id
from repos left join hosted_repos on repo_id = repos.id
where repos.org_id = $1 and repos.state <> 'removed' and local_path is null
  and not exists (
      select from hosted_owners owner
      where owner.org_id = $1 and starts_with(repos.url, owner.url || '/')
  );

-- name: repos
-- A folder is scanned from its own machine, unless the repo was onboarded from a host too.
select id, url, local_path is null and scanned_at is not null
from repos
where org_id = $1 and state = 'active'
  and (local_path is null or id in (select repo_id from hosted_repos));
