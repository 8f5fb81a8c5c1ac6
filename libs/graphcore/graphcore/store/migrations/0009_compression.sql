-- The default method costs more time than writing these values whole, which is why they are
-- `external`. lz4 saves time as well as half the space, where the server was built with it.
do $$
begin
    alter table readings alter value set compression lz4, alter value set storage extended;
    alter table scan_states alter value set compression lz4, alter value set storage extended;
    alter table memos alter value set compression lz4, alter value set storage extended;
    alter table staged_files alter record set compression lz4, alter record set storage extended;
    alter table file_values alter value set compression lz4, alter value set storage extended;
    alter table file_versions alter record set compression lz4, alter record set storage extended;
exception when feature_not_supported then
    null;
end $$;
