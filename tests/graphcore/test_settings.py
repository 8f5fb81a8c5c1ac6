from pathlib import Path

import pytest

from graphcore.errors import RepomeshError
from graphcore.settings import Settings


def test_variables_are_read_and_an_empty_one_is_unset(monkeypatch):
    given = {"HOME": "~/mesh", "WORKERS": "3", "ORGANISATION": "", "POSTGRES_BIN": ""}
    for name, value in given.items():
        monkeypatch.setenv(f"REPOMESH_{name}", value)

    settings = Settings()

    assert (settings.home, settings.workers) == (Path.home() / "mesh", 3)
    assert (settings.organisation, settings.postgres_bin) == ("default", None)


@pytest.mark.parametrize("count", ["0", "-1", "1.5", "many"])
def test_a_bad_number_of_workers_is_named(monkeypatch, count):
    monkeypatch.setenv("REPOMESH_WORKERS", count)

    with pytest.raises(RepomeshError, match="REPOMESH_WORKERS must be a whole number"):
        Settings()


def test_what_may_hold_a_secret_is_not_shown(monkeypatch):
    for name in ("DATABASE_URL", "BUS_URL", "URL", "TOKEN"):
        monkeypatch.setenv(f"REPOMESH_{name}", "hunter2")

    assert Settings().token == "hunter2"
    assert "hunter2" not in repr(Settings())
