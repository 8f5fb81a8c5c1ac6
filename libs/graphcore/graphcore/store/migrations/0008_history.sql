-- Earlier states of the facts, and what commits say.

create table snapshots (
    repo_id uuid not null references repos,
    number integer not null,
    -- The hash of the parent's id, the root, the commit and `dirty`.
    id text not null,
    parent text,
    root text not null,
    -- JSON: what the root is computed from.
    header text not null,
    commit text,
    dirty boolean not null,
    created_at timestamptz not null default clock_timestamp(),
    primary key (repo_id, number)
);

-- A file's facts in the snapshots from `since` up to, and not including, `until`.
create table file_versions (
    repo_id uuid not null,
    path text collate "C" not null,
    since integer not null,
    until integer,
    record bytea not null,
    -- Its entries in the three trees, so that a new root needs no unchanged record.
    files bytea not null,
    provides bytea not null,
    uses bytea not null,
    is_gap boolean not null
);
create unique index one_current_version on file_versions (repo_id, path) where until is null;
create index versions_by_start on file_versions (repo_id, since);
create index versions_by_end on file_versions (repo_id, until) where until is not null;

-- The newest snapshot's trees in parts, for a repository that is large enough to have several.
create table tree_parts (
    repo_id uuid not null,
    tree text not null,
    prefix integer not null,
    size integer not null,
    root bytea not null,
    entries bytea not null,
    primary key (repo_id, tree, prefix)
);

-- A repository's recent commits and pull requests. No generation or snapshot covers them.
create table histories (
    repo_id uuid primary key references repos,
    -- The cursor: the commit that the value was read at.
    commit text,
    value bytea not null,
    -- The keys that other repositories' histories may share.
    tickets text[] not null default '{}',
    -- Whether reading again at the same commit could find more.
    is_partial boolean not null default false,
    -- Why the newest reading failed. The value is then the last good one.
    failure text,
    read_at timestamptz not null default clock_timestamp()
);

-- Compressing these costs more time than writing them.
alter table tree_parts alter entries set storage external;
alter table file_versions
    alter record set storage external,
    alter provides set storage external,
    alter uses set storage external;
