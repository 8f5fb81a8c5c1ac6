-- What git hosts say of owners and repositories.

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

-- Compressing these costs more time than writing them.
alter table hosted_trees alter value set storage external;
alter table source_texts alter value set storage external;
