-- Work that a caller awaits. The row lives only until the caller has its result.
create table jobs (
    id uuid primary key,
    org_id uuid not null,
    request bytea not null,
    result bytea,
    failure text,
    created_at timestamptz not null default now()
);

alter table jobs alter request set storage external;
alter table jobs alter result set storage external;
