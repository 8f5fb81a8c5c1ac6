import json
from datetime import UTC, datetime, timedelta

import asyncpg

from tests.support.command import Command
from tests.support.repos import npm, write_repo

TABLES = "select tablename from pg_tables where schemaname = 'public'"


def scan(repomesh, folder):
    write_repo(folder / "kit", npm("kit"))
    write_repo(folder / "app", npm("app", "kit"))
    repomesh("scan", folder)


async def contents(url):
    connection = await asyncpg.connect(url)
    try:
        return {
            table: sorted(map(repr, await connection.fetch(f"select * from {table}")))
            for (table,) in await connection.fetch(TABLES)
        }
    finally:
        await connection.close()


def test_a_proof_verifies_with_no_store(repomesh, tmp_path):
    scan(repomesh, tmp_path / "repos")
    proof, roots = tmp_path / "proof.json", tmp_path / "roots.json"
    proof.write_text(repomesh("prove", "app", "kit").stdout, encoding="utf-16")
    roots.write_text(json.dumps(repomesh.json("roots")))
    offline = Command(REPOMESH_HOME=tmp_path / "no-home")

    assert "app uses npm:kit at package.json:5" in offline("verify", proof, "--roots", roots).stdout
    proof.write_text("{")
    assert "does not hold" in offline("verify", proof, "--roots", roots, exits=1).stderr
    assert not (tmp_path / "no-home").exists()


async def test_a_backup_restores_whole_and_only_into_an_empty_store(
    repomesh, database_url, databases, tmp_path
):
    scan(repomesh, tmp_path / "repos")
    repomesh("token", "create", "--admin")
    repomesh("edge", "dismiss", "app", "kit")
    backup, altered = tmp_path / "backup", tmp_path / "altered"
    repomesh("backup", backup)
    content = backup.read_bytes()
    original = await contents(database_url)
    assert all(original[table] for table in ("tokens", "dismissals", "audit_log", "snapshots"))

    assert "not empty" in repomesh("restore", backup, exits=2).stderr
    async with databases.new(migrated=False) as url:
        empty = Command(REPOMESH_DATABASE_URL=url)
        for bad, cause in ((content[:-200], "truncated"), (b"X" + content[1:], "altered")):
            altered.write_bytes(bad)
            assert cause in empty("restore", altered, exits=2).stderr
        assert await contents(url) == {}

        empty("status")
        empty("restore", backup)
        assert await contents(url) == original


def test_a_typed_time_is_in_the_zone_that_times_are_shown_in(repomesh, tmp_path):
    scan(repomesh, tmp_path / "repos")
    write_repo(tmp_path / "repos" / "kit", npm("kit", "left-pad"))
    repomesh("scan", tmp_path / "repos")
    repomesh.env["TZ"] = "EAST-9"
    an_hour_ago = datetime.now(UTC) + timedelta(hours=9 - 1)

    assert repomesh.json("changes", "kit", "--since", f"{an_hour_ago:%Y-%m-%d %H:%M}")["changes"]
