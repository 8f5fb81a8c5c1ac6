-- Who may call, and what they did.

create table members (
    id uuid primary key default gen_random_uuid(),
    org_id uuid not null references organisations,
    name text not null,
    is_admin boolean not null default false,
    unique (org_id, name),
    unique (org_id, id)
);

create table memberships (
    org_id uuid not null,
    team_id uuid not null,
    member_id uuid not null,
    role text not null check (role in ('ENGINEER', 'LEAD')),
    -- The owner whose listing gave this membership. Null for one that was made here.
    host_owner text,
    primary key (member_id, team_id),
    foreign key (org_id, team_id) references teams (org_id, id) on delete cascade,
    foreign key (org_id, member_id) references members (org_id, id) on delete cascade
);
create index memberships_by_team on memberships (team_id);

create table tokens (
    id uuid primary key default gen_random_uuid(),
    org_id uuid not null references organisations,
    -- Null for a service token.
    member_id uuid,
    name text not null,
    hash bytea not null unique,
    is_admin boolean not null,
    is_operator boolean not null,
    read_only boolean not null,
    created_at timestamptz not null default now(),
    expires_at timestamptz,
    revoked_at timestamptz,
    foreign key (org_id, member_id) references members (org_id, id) on delete cascade,
    -- A person's token has the person's roles as they are now, and none of its own.
    constraint roles_come_from_the_member check (member_id is null or not (is_admin or is_operator))
);

-- Browsers that are signed in to the dashboard.
create table sessions (
    hash bytea primary key,
    token_hash bytea not null references tokens (hash) on delete cascade,
    expires_at timestamptz not null
);
create index sessions_by_token on sessions (token_hash);

-- It holds names as they were, so that an entry outlasts what it speaks of.
create table audit_log (
    number bigint generated always as identity primary key,
    org_id uuid not null references organisations,
    at timestamptz not null default clock_timestamp(),
    actor text not null,
    action text not null,
    subject text not null,
    detail text not null,
    reason text,
    repo_ids uuid[] not null
);
create index audit_log_by_organisation on audit_log (org_id, number);
