-- One sequence numbers all generations, so that none ever repeats.
create sequence generations;

-- The registry ----------------------------------------------------------------------------------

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
    commit text,
    scanned_at timestamptz,
    -- Why the newest scan failed. The facts are then those of `scanned_at`.
    failure text,
    unique (org_id, url),
    unique (org_id, id),
    foreign key (org_id, team_id) references teams (org_id, id)
);
-- A removed repo frees its name.
create unique index repos_one_per_name on repos (org_id, name) where state <> 'removed';
create index repos_by_change on repos (org_id, changed_generation);
create index repos_pending on repos (id) where registry_pending;

-- The scanner's caches --------------------------------------------------------------------------

create table readings (
    org_id uuid not null,
    blob_id text collate "C" not null,
    reader text collate "C" not null,
    reader_version text collate "C" not null,
    value bytea not null,
    primary key (org_id, blob_id, reader, reader_version)
);

-- What a scan saw and what each file's linking read. The applied one is the next scan's start.
create table scan_states (
    scan_id uuid primary key,
    repo_id uuid not null,
    applied boolean not null default false,
    value bytea not null
);
create index scan_states_by_repo on scan_states (repo_id);

-- The blob ids of a folder's files, by size and time of change.
create table stat_caches (
    repo_id uuid primary key,
    value bytea not null
);

-- Scans on their way in -------------------------------------------------------------------------

create table scans (
    id uuid primary key,
    repo_id uuid not null references repos,
    status text not null default 'staging'
        check (status in ('staging', 'applied', 'dropped', 'failed')),
    -- The `scan.completed` event, once it has come.
    completion text,
    uses_resolved integer,
    created_at timestamptz not null default now()
);
create index scans_by_repo on scans (repo_id, created_at);

create table staged_files (
    scan_id uuid not null,
    path text collate "C" not null,
    value bytea not null,
    primary key (scan_id, path)
);

-- Facts. Tables loaded with COPY have no foreign keys, whose checks would double its cost. -------

create table files (
    repo_id uuid not null,
    path text collate "C" not null,
    value_hash bytea,
    problem text,
    stale boolean not null,
    -- JSON: what the file states that cannot be known from it.
    blind text,
    primary key (repo_id, path)
);
create index files_with_gaps on files (repo_id) where problem is not null or blind is not null;

-- A file's symbols and local edges.
create table file_values (
    repo_id uuid not null,
    hash bytea not null,
    value bytea not null,
    primary key (repo_id, hash)
);

-- What the registry says of a repo stands under the empty path. Traits and detail are JSON.
create table provides (
    repo_id uuid not null,
    path text collate "C" not null,
    line integer not null,
    via text not null,
    key text collate "C" not null,
    component text collate "C" not null,
    symbol text,
    version text,
    traits text,
    detail text
);
create index provides_by_key on provides (key, repo_id);
create index provides_by_file on provides (repo_id, path);
create index provides_packages on provides (repo_id) where via = 'package';

-- A provide again, for each further name under which the resolver finds it.
create table buckets (
    bucket text collate "C" not null,
    repo_id uuid not null,
    path text collate "C" not null,
    via text not null,
    key text collate "C" not null,
    component text collate "C" not null,
    traits text
);
create index buckets_by_name on buckets (bucket, repo_id);
create index buckets_by_file on buckets (repo_id, path);

-- The place of a use. What it asks for is its question.
create table uses (
    repo_id uuid not null,
    path text collate "C" not null,
    line integer not null,
    question_id uuid not null,
    symbol text,
    version text,
    detail text
);
create index uses_by_file on uses (repo_id, path);
create index uses_by_question on uses (question_id);

-- Resolution. Written only under the organisation's lock. ----------------------------------------

-- All that bears on a use's answer, shared by the uses that differ only in place or version.
create table questions (
    id uuid primary key,
    repo_id uuid not null,
    via text not null,
    key text collate "C" not null,
    component text collate "C" not null,
    scope text not null,
    role text not null,
    traits text,
    outcome text not null,
    reason text,
    -- The reference to suggest for onboarding.
    suggestion text
);
create index questions_by_repo on questions (repo_id, via);
create index questions_by_key on questions (key);
create index questions_open on questions (repo_id) where outcome in ('ambiguous', 'unresolved');

-- Every key that an answer looked up, found or not.
create table lookups (
    hash bigint not null,
    question_id uuid not null
);
create index lookups_by_hash on lookups (hash);
create index lookups_by_question on lookups (question_id);

create table links (
    question_id uuid not null,
    from_repo_id uuid not null,
    to_repo_id uuid not null,
    -- Null when the link is to the repo as a whole.
    to_component text collate "C",
    key text collate "C" not null,
    kind text not null,
    source text not null,
    certainty text not null,
    environments text[] not null
);
create index links_by_question on links (question_id);
create index links_by_pair on links (from_repo_id, to_repo_id);
create index links_by_provider on links (to_repo_id, key);

-- Claims and decisions. They live apart from facts, and outlast them. ----------------------------

-- Edges that a person declared or a model inferred.
create table claims (
    from_repo_id uuid not null references repos,
    to_repo_id uuid not null references repos,
    kind text not null,
    source text not null check (source in ('manual', 'inferred')),
    confidence double precision not null check (confidence between 0 and 1),
    reason text,
    -- Active without waiting for consent.
    promoted boolean not null default false,
    primary key (from_repo_id, to_repo_id, kind, source),
    check (from_repo_id <> to_repo_id)
);
create index claims_by_target on claims (to_repo_id);

-- One team's half of the consent to an edge. It counts while the team holds that end.
create table consents (
    from_repo_id uuid not null references repos,
    to_repo_id uuid not null references repos,
    kind text not null,
    source text not null,
    team_id uuid not null references teams,
    primary key (from_repo_id, to_repo_id, kind, source, team_id)
);

-- A veto covers the pair, whatever the kind or source. It belongs to the team that holds `to`.
create table dismissals (
    from_repo_id uuid not null references repos,
    to_repo_id uuid not null references repos,
    reason text,
    -- The match itself is wrong, so impact and check leave the pair out too.
    wrong_match boolean not null default false,
    primary key (from_repo_id, to_repo_id)
);

-- Edges: derived from links, claims and decisions. -----------------------------------------------

create table repo_dependencies (
    id uuid primary key,
    org_id uuid not null,
    from_repo_id uuid not null,
    to_repo_id uuid,
    to_ref text,
    kind text not null check (kind in ('code', 'runtime', 'build', 'api', 'data')),
    source text not null
        check (source in ('manual', 'manifest', 'git_signal', 'static', 'inferred')),
    status text not null check (status in ('active', 'proposed', 'dismissed', 'unresolved')),
    confidence double precision not null check (confidence between 0 and 1),
    constraint no_self_edge check (from_repo_id <> to_repo_id),
    constraint repo_or_ref check ((to_repo_id is null) <> (to_ref is null)),
    constraint only_refs_are_unresolved check ((status = 'unresolved') = (to_repo_id is null)),
    -- Both ends are in the edge's organisation.
    foreign key (org_id, from_repo_id) references repos (org_id, id),
    foreign key (org_id, to_repo_id) references repos (org_id, id)
);
create unique index one_edge_per_pair on repo_dependencies (from_repo_id, to_repo_id, kind, source)
    where to_repo_id is not null;
create unique index one_suggestion_per_ref on repo_dependencies (from_repo_id, to_ref, kind, source)
    where to_repo_id is null;
create index edges_by_target on repo_dependencies (to_repo_id) where to_repo_id is not null;

create table outbox (
    org_id uuid not null,
    number bigint not null,
    event text not null,
    created_at timestamptz not null default now(),
    primary key (org_id, number)
);

create table dead_letters (
    id bigint generated always as identity primary key,
    org_id uuid not null,
    topic text not null,
    event text not null,
    cause text not null,
    created_at timestamptz not null default now()
);

-- Compressing these costs more time than writing them.
alter table readings alter value set storage external;
alter table scan_states alter value set storage external;
alter table stat_caches alter value set storage external;
alter table staged_files alter value set storage external;
alter table file_values alter value set storage external;
