-- What files state.
-- Tables loaded with COPY have no foreign keys, whose checks would double its cost.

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
create index provides_services on provides (repo_id, via)
    where via in ('http', 'grpc', 'graphql', 'message', 'data');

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

-- A cache, filled by the first search after a repo's code, routes or topics change.
create table search_indexes (
    repo_id uuid primary key,
    -- The repo's `changed_generation` plus its `edits`, for which it holds.
    generation bigint not null,
    -- Digests of the program that built it, and of what it was built from.
    version bytea not null,
    digest bytea not null,
    files integer not null,
    -- The hash of every term, by which a search of all repos leaves most of them unloaded.
    terms bigint[] not null,
    value bytea not null
);

-- Compressing these costs more time than writing them.
alter table search_indexes alter terms set storage external, alter value set storage external;
alter table file_values alter value set storage external;
