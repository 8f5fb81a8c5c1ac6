-- A team's handle is among the facts of each of its repos, so the resolver must see them again.
create function announce_team_handle() returns trigger language plpgsql as $$
begin
    update repos set registry_pending = true where team_id = new.id;
    return null;
end
$$;

create trigger team_handle_changed after update of codeowners_handle on teams
for each row when (old.codeowners_handle is distinct from new.codeowners_handle)
execute function announce_team_handle();
