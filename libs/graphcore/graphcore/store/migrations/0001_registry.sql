-- Organisations, their teams and their repositories.

-- One sequence numbers all generations, so that none ever repeats.
create sequence generations;

create table organisations (
    id uuid primary key default gen_random_uuid(),
    name text not null unique,
    -- Moves with every change that an answer could show. Caches are keyed by it.
    generation bigint not null default 0,
    outbox_number bigint not null default 0
);

create table teams (
    id uuid primary key default gen_random_uuid(),
    org_id uuid not null references organisations,
    name text not null,
    codeowners_handle text,
    unique (org_id, name),
    unique (org_id, id)
);
-- A handle names one team.
create unique index teams_one_per_handle on teams (org_id, lower(codeowners_handle));

create table repos (
    id uuid primary key default gen_random_uuid(),
    org_id uuid not null references organisations,
    team_id uuid not null,
    name text not null,
    url text not null,
    former_urls text[] not null default '{}',
    package_names text[] not null default '{}',
    description text not null default '',
    -- Bytes, since a folder's name need not be UTF-8.
    local_path bytea,
    state text not null default 'active' check (state in ('active', 'inactive', 'removed')),
    -- Set with every edit above and cleared by the resolver, so a lost `repo.changed` is resent.
    registry_pending boolean not null default true,
    -- The base of the next scan.
    generation bigint not null default 0,
    -- The organisation's generation when this repo's facts, links or edges last changed.
    changed_generation bigint not null default 0,
    -- How many scans found a file changed, whether or not its facts did.
    edits bigint not null default 0,
    commit text,
    scanned_at timestamptz,
    -- Why the newest scan failed. The facts are then those of `scanned_at`.
    failure text,
    -- The URL as it was given, without credentials. A plain git server minds case and `.git`.
    clone_url text,
    -- The server or bundle that its facts come from. Null for a repo that is scanned here.
    imported_from text,
    -- The server whose team, description and packageNames it has. They cannot be edited here.
    synced_from text,
    unique (org_id, url),
    unique (org_id, id),
    foreign key (org_id, team_id) references teams (org_id, id)
);
-- A removed repo frees its name.
create unique index repos_one_per_name on repos (org_id, name) where state <> 'removed';
create index repos_by_change on repos (org_id, changed_generation);
create index repos_pending on repos (id) where registry_pending;
-- Every answer lists these among its gaps.
create index repos_with_gaps on repos (org_id, name) where failure is not null or scanned_at is null;

-- A team's handle is among the facts of each of its repos, so the resolver must see them again.
create function announce_team_handle() returns trigger language plpgsql as $$
begin
    update repos set registry_pending = true where team_id = new.id;
    return null;
end
$$;

create trigger team_handle_changed after update of codeowners_handle on teams
for each row when (old.codeowners_handle is distinct from new.codeowners_handle)
execute function announce_team_handle();
