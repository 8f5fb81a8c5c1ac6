-- Hosted repositories -----------------------------------------------------------------------------

-- Owners and groups that were onboarded whole. A sweep registers what is new in them.
create table hosted_owners (
    org_id uuid not null references organisations,
    url text not null,
    primary key (org_id, url)
);

-- What a host last said of a repo. Only a change in it is acted on, so people's edits stand.
create table hosted_repos (
    repo_id uuid primary key references repos,
    org_id uuid not null,
    -- The host's address, and the host's own id, which outlasts a rename.
    host text not null,
    host_id bigint not null,
    state text not null check (state in ('present', 'archived', 'deleted')),
    unique (org_id, host, host_id)
);

-- The URL as it was given, without credentials. A plain git server minds case and `.git`.
alter table repos add clone_url text;

-- The owner whose listing gave this membership. Null for one that was made here.
alter table memberships add host_owner text;

-- The files of the commit that was last read.
create table hosted_trees (
    repo_id uuid primary key,
    commit text,
    value bytea not null
);

-- Compressed code and README text of that commit. Env and config files are never kept.
create table source_texts (
    repo_id uuid not null,
    blob_id text collate "C" not null,
    value bytea not null,
    primary key (repo_id, blob_id)
);
alter table hosted_trees alter value set storage external;
alter table source_texts alter value set storage external;

-- Work that must not be lost ----------------------------------------------------------------------

-- A repo stays here from a trigger or a failure until a later scan of it has been published.
create table owed_scans (
    repo_id uuid primary key references repos,
    -- New with every trigger, so that a scan settles only what came before it.
    ticket uuid not null default gen_random_uuid(),
    correlation_id text not null,
    attempts integer not null default 0,
    -- When to ask again.
    due_at timestamptz not null
);
create index owed_scans_by_due on owed_scans (due_at);

-- The newest outbox number that Kafka has.
create table relay_cursors (
    org_id uuid primary key references organisations,
    number bigint not null default 0
);

-- One row: when the sweep last fired.
create table sweeps (
    only_row boolean primary key default true check (only_row),
    fired_at timestamptz not null
);

create table oversized_events (
    id uuid primary key default gen_random_uuid(),
    value bytea not null,
    created_at timestamptz not null default now()
);

-- A message that cannot be read may name no organisation.
alter table dead_letters alter org_id drop not null;

alter table scan_states add created_at timestamptz not null default now();
create index scans_staging on scans (created_at) where status = 'staging';
