-- Browsers that are signed in to the dashboard.
create table sessions (
    hash bytea primary key,
    token_hash bytea not null references tokens (hash) on delete cascade,
    expires_at timestamptz not null
);
create index sessions_by_token on sessions (token_hash);
