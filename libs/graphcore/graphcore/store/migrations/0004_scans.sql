-- The scanner's caches ----------------------------------------------------------------------------

create table readings (
    org_id uuid not null,
    blob_id text collate "C" not null,
    reader text collate "C" not null,
    reader_version text collate "C" not null,
    value bytea not null,
    primary key (org_id, blob_id, reader, reader_version)
);

-- What a scan saw, and amendments to the memo. The applied ones are the next scan's start.
create table scan_states (
    scan_id uuid primary key,
    repo_id uuid not null,
    applied boolean not null default false,
    value bytea not null,
    created_at timestamptz not null default now(),
    -- 0 for a whole state. Each of the others is a patch to the one before it.
    depth integer not null default 0
);
create index scan_states_by_repo on scan_states (repo_id);

-- The packed records of a whole state. They are stored after it, and a scan can do without them.
create table memos (
    scan_id uuid primary key references scan_states on delete cascade,
    value bytea not null
);

-- The blob ids of a folder's files, by size and time of change.
create table stat_caches (
    repo_id uuid primary key,
    value bytea not null
);

-- Scans that are due or under way -----------------------------------------------------------------

-- One row: when the sweep last fired.
create table sweeps (
    only_row boolean primary key default true check (only_row),
    fired_at timestamptz not null
);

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

-- A row is here while a server scans the repo. One that stays counts the processes that died at it.
create table unfinished_scans (
    repo_id uuid primary key references repos on delete cascade,
    starts integer not null
);

create table scans (
    id uuid primary key,
    repo_id uuid not null references repos,
    status text not null default 'staging'
        check (status in ('staging', 'applied', 'dropped', 'failed')),
    -- The `scan.completed` event, once it has come.
    completion text,
    uses_resolved integer,
    created_at timestamptz not null default now(),
    -- When its latest event came.
    heard_at timestamptz not null default now()
);
create index scans_by_repo on scans (repo_id, created_at);
create index scans_staging on scans (repo_id) where status = 'staging';

create table staged_files (
    scan_id uuid not null,
    path text collate "C" not null,
    -- Whether its stored facts are kept. If so, the record and its entries lack them.
    keeps_facts boolean not null,
    -- As in `file_versions`.
    record bytea not null,
    files bytea not null,
    provides bytea not null,
    uses bytea not null,
    is_gap boolean not null,
    primary key (scan_id, path)
);

-- Compressing these costs more time than writing them.
alter table readings alter value set storage external;
alter table scan_states alter value set storage external;
alter table stat_caches alter value set storage external;
alter table memos alter value set storage external;
alter table staged_files
    alter record set storage external,
    alter provides set storage external,
    alter uses set storage external;
