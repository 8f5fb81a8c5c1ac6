-- Events and jobs on their way.

create table outbox (
    org_id uuid not null,
    number bigint not null,
    event text not null,
    created_at timestamptz not null default now(),
    primary key (org_id, number)
);

-- The newest outbox number that Kafka has.
create table relay_cursors (
    org_id uuid primary key references organisations,
    number bigint not null default 0
);

create table oversized_events (
    id uuid primary key default gen_random_uuid(),
    value bytea not null,
    created_at timestamptz not null default now()
);

create table dead_letters (
    id bigint generated always as identity primary key,
    -- A message that cannot be read may name no organisation.
    org_id uuid,
    topic text not null,
    event text not null,
    cause text not null,
    created_at timestamptz not null default now()
);

-- Work that a caller awaits. The row lives only until the caller has its result.
create table jobs (
    id uuid primary key,
    org_id uuid not null,
    request bytea not null,
    result bytea,
    failure text,
    created_at timestamptz not null default now()
);

-- Compressing these costs more time than writing them.
alter table jobs alter request set storage external;
alter table jobs alter result set storage external;
