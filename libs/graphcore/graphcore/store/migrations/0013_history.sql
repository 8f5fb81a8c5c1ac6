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
