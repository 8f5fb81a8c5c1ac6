-- Resolution. Written only under the organisation's lock. -----------------------------------------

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
    suggestion text,
    -- Its answer's batch plus its place in that. A new answer gets a new one.
    serial bigint not null unique
);
create index questions_by_repo on questions (repo_id, via);
create index questions_by_key on questions (key);
create index questions_open on questions (repo_id) where outcome in ('ambiguous', 'unresolved');

-- Like questions look up like keys, so up to 256 answers share their rows. A batch is never
-- changed, and goes when the last of its answers does.
create sequence answer_batches minvalue 0 increment 256;
create table batched_lookups (
    hash bigint not null,
    batch bigint not null,
    -- One byte for each answer that made the lookup.
    places bytea not null
);
create index lookups_by_hash on batched_lookups (hash);
create index lookups_by_batch on batched_lookups (batch);

-- Every key that an answer looked up, found or not.
create view lookups as
select hash, question.id as question_id
from batched_lookups, generate_series(0, length(places) - 1) as at,
    lateral (select id from questions where serial = batch + get_byte(places, at) offset 0) question;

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
    environments text[] not null,
    -- A topic's name as its holes were filled, by which people ask for it. The key keeps the holes.
    name text collate "C",
    -- The resolver that presumed it from indirect evidence. Null where a rule read both ends.
    presumed_by text
);
create index links_by_question on links (question_id);
create index links_by_pair on links (from_repo_id, to_repo_id);
create index links_by_provider on links (to_repo_id, key);
create index links_by_name on links (name) where name is not null;

-- Claims and decisions. They live apart from facts, and outlast them. -----------------------------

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
    -- The server that it was pulled from.
    synced_from text,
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
    -- The server that it was pulled from.
    synced_from text,
    primary key (from_repo_id, to_repo_id, kind, source, team_id)
);
create index consents_by_target on consents (to_repo_id);

-- A veto covers the pair, whatever the kind or source. It belongs to the team that holds `to`.
create table dismissals (
    from_repo_id uuid not null references repos,
    to_repo_id uuid not null references repos,
    reason text,
    -- The match itself is wrong, so impact and check leave the pair out too.
    wrong_match boolean not null default false,
    dismissed_by text not null default '',
    dismissed_at timestamptz not null default now(),
    -- The server that it was pulled from.
    synced_from text,
    primary key (from_repo_id, to_repo_id)
);

create table inference_runs (
    id uuid primary key default gen_random_uuid(),
    repo_id uuid not null references repos,
    status text not null default 'running' check (status in ('running', 'completed', 'failed')),
    requested_by text not null,
    requested_at timestamptz not null default now(),
    finished_at timestamptz,
    cause text,
    accepted integer not null default 0,
    -- Why each claim that was not kept was dropped.
    dropped text[] not null default '{}'
);
create unique index one_inference_at_a_time on inference_runs (repo_id) where status = 'running';
create index inference_runs_by_repo on inference_runs (repo_id, requested_at);

-- Edges: derived from links, claims and decisions. ------------------------------------------------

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

-- The repos that an active edge joins with the consent of both their teams, in both orders.
-- As a union, a condition on either column reaches the edges' indexes.
create view agreed_pairs as
with agreed as not materialized (
    select from_repo_id, to_repo_id
    from repo_dependencies edge
    join repos dependent on dependent.id = edge.from_repo_id
    join repos target on target.id = edge.to_repo_id
    join consents asking using (from_repo_id, to_repo_id, kind, source)
    join consents giving using (from_repo_id, to_repo_id, kind, source)
    where edge.status = 'active'
      and asking.team_id = dependent.team_id and giving.team_id = target.team_id
)
select from_repo_id as repo_id, to_repo_id as other_id from agreed
union all
select to_repo_id, from_repo_id from agreed;

-- Links as answers show them: with what people decided, and without those that they called wrong.
create view judged_links as
select links.*,
       dismissals.from_repo_id is not null as dismissed,
       certainty = 'possible' or (certainty = 'proposed' and not exists (
           select from repo_dependencies edge
           where (edge.from_repo_id, edge.to_repo_id, edge.kind, edge.source, edge.status)
               = (links.from_repo_id, links.to_repo_id, links.kind, links.source, 'active')
           -- A probe for the few links that get here, and never a hash of all edges.
           offset 0
       )) as possible
from links
left join dismissals using (from_repo_id, to_repo_id)
where wrong_match is not true;
