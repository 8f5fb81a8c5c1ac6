-- A row is here while a server scans the repo. One that stays counts the processes that died at it.
create table unfinished_scans (
    repo_id uuid primary key references repos on delete cascade,
    starts integer not null
);
